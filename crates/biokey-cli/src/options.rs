//! The groups of options that several commands share.

mod backbone;
mod captures;
mod extras;
mod factor;
mod point;
mod sets;
mod unlock;

pub(crate) use self::{
    backbone::BackboneOptions,
    captures::CaptureOptions,
    extras::{Extras, Trait},
    factor::FactorOptions,
    point::PointOptions,
    sets::SetOptions,
    unlock::{UnlockOptions, recover},
};
