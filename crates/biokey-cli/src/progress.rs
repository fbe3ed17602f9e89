//! A bar on standard error, shown only if that is a terminal.

use biokey::evaluate::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Result;

/// Shows the progress that `work` reports, and clears the bar afterwards.
pub(crate) fn with_bar<T>(work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T) -> Result<T> {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let begin = |stage, total| {
        bar.reset();
        bar.set_length(total);
        bar.set_message(stage);
    };
    let result = work(&|step| match step {
        Progress::Captures(total) => begin("Captures", total),
        Progress::Trials(total) => begin("Trials", total),
        Progress::Done(count) => bar.inc(count),
    });
    bar.finish_and_clear();
    Ok(result)
}
