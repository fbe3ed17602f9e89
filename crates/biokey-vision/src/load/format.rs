use image::ImageFormat;
use infer::MatcherType;

use super::LoadError;

const CONVERT: &str = "convert it to PNG or JPEG";

/// A format that is read.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Jpeg,
    Png,
    Tiff,
    WebP,
    Bmp,
    Pnm,
}

impl Format {
    pub(super) fn of(bytes: &[u8]) -> Result<Self, LoadError> {
        match image::guess_format(bytes) {
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::Tiff) if infer::image::is_cr2(bytes) => Err(camera_raw()),
            Ok(ImageFormat::Tiff) => Ok(Self::Tiff),
            Ok(ImageFormat::WebP) => Ok(Self::WebP),
            Ok(ImageFormat::Bmp) => Ok(Self::Bmp),
            Ok(ImageFormat::Pnm) => Ok(Self::Pnm),
            _ if bytes.is_empty() => Err(LoadError::Empty),
            _ => Err(name_other(bytes).unwrap_or(LoadError::UnknownFormat)),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::Tiff => "TIFF",
            Self::WebP => "WebP",
            Self::Bmp => "BMP",
            Self::Pnm => "PNM",
        }
    }
}

pub(super) fn camera_raw() -> LoadError {
    other("camera raw", "export it from a photo editor as JPEG")
}

fn other(format: &str, remedy: &'static str) -> LoadError {
    LoadError::OtherFormat { format: format.to_owned(), remedy }
}

fn name_other(bytes: &[u8]) -> Option<LoadError> {
    let head = &bytes[..bytes.len().min(4096)];
    let at = |offset: usize, marks: &[&[u8]]| {
        head.get(offset..).is_some_and(|rest| marks.iter().any(|mark| rest.starts_with(mark)))
    };
    // First the formats of cameras and sensors that `infer` lacks, or knows only in part.
    Some(if at(0, &[b"\xff\xa0\xff"]) {
        other("WSQ", "decode it with NIST's dwsq and save it as PNG")
    } else if at(0, &[b"\xff\x4f\xff\x51", b"\0\0\0\x0cjP  "]) {
        other("JPEG 2000", CONVERT)
    } else if at(0, &[b"II+\0", b"MM\0+"]) {
        other("BigTIFF", CONVERT)
    } else if at(0, &[b"FUJIFILMCCD-RAW", b"IIRO", b"IIRS", b"MMOR", b"IIU\0"])
        || at(4, &[b"ftypcrx "])
    {
        camera_raw()
    } else if at(4, &[b"ftyphei", b"ftyphev"]) || infer::image::is_heif(head) {
        other(
            "HEIC",
            "export it as JPEG (on an iPhone: Settings, Camera, Formats, Most Compatible)",
        )
    } else if at(0, &[b"FIR\0", b"IIR\0", b"FAC\0", b"VIR\0"]) {
        other("an ISO 19794 record", "extract its image and save it as PNG")
    } else if at(0, &[b"\x93NUMPY"]) {
        other("a NumPy array", "give it as an embedding, or save its pixels as PNG")
    } else if let Some(kind) = infer::get(head) {
        let name = kind.extension().to_uppercase();
        match (kind.matcher_type(), name.as_str()) {
            (_, "JXL") => other("JPEG XL", CONVERT),
            (_, "PDF") => other("PDF", "export the picture in it as PNG or JPEG"),
            (MatcherType::Image, _) => other(&name, CONVERT),
            (MatcherType::Video, _) => other(
                &format!("{name} video"),
                "save one frame: ffmpeg -i VIDEO -frames:v 1 frame.png",
            ),
            _ => other(&name, "give the picture itself, as PNG or JPEG"),
        }
    } else {
        other(&image::guess_format(head).ok()?.extensions_str().first()?.to_uppercase(), CONVERT)
    })
}
