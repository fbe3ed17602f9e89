//! Real faces and irises, in the forms that people have them. ImageMagick makes the forms.
#![cfg(unix)]

use crate::sandbox::*;

const PHOTO: &str = "lfw/u0002/04.jpg";

/// Enrols a folder's first three captures as `r`, and returns the key.
fn enrol(sandbox: &Sandbox, option: &str, folder: &str, ending: &str) -> String {
    let captures = [1, 2, 3].map(|shot| format!("{folder}/0{shot}.{ending}")).join(" ");
    sandbox
        .run(&format!(
            "enroll r {option} {captures} --secret-file usb.key --recovery-file code.txt"
        ))
        .done();
    sandbox.run("derive r --recovery-file code.txt").done()
}

fn derive(sandbox: &Sandbox, captures: &str) -> Outcome {
    sandbox.run(&format!("derive r {captures} --secret-file usb.key"))
}

fn convert(sandbox: &Sandbox, words: &str) {
    Outcome::of(&mut sandbox.program("convert", words)).done();
}

#[test]
#[ignore = "needs the benchmark data"]
fn a_face_gives_its_key() {
    let sandbox = Sandbox::with_data();
    let key = enrol(&sandbox, "--face", "orl/s1", "pgm");
    assert_eq!(derive(&sandbox, "--face orl/s1/07.pgm").done(), key);
    assert_eq!(
        sandbox.pipe("orl/s1/07.pgm", "derive r --face - --secret-file usb.key").done(),
        key
    );
    derive(&sandbox, "--face orl/s2/07.pgm").not_recognised();
    derive(&sandbox, "--face iitd/003_L/01.png").refused(&["01.png", "no face"]);
    assert_eq!(derive(&sandbox, "--face iitd/003_L/01.png orl/s1/07.pgm").done(), key);
    derive(&sandbox, "--iris iitd/003_L/01.png").refused(&["face captures"]);
    let mixed = "enroll x --face orl/s1/01.pgm orl/s2/01.pgm orl/s1/02.pgm --secret-file usb.key --no-recovery";
    sandbox.run(mixed).refused(&["s2/01.pgm", "agree"]);
}

#[test]
#[ignore = "needs the benchmark data"]
fn an_iris_gives_its_key() {
    let sandbox = Sandbox::with_data();
    let key = enrol(&sandbox, "--iris", "iitd/003_L", "png");
    assert_eq!(derive(&sandbox, "--iris iitd/003_L/04.png").done(), key);
    derive(&sandbox, "--iris iitd/006_L/01.png").not_recognised();
    derive(&sandbox, "--iris orl/s1/01.pgm").refused(&["01.pgm", "iris"]);
}

#[cfg(feature = "onnxruntime")]
#[test]
#[ignore = "needs the benchmark data and ONNX Runtime"]
fn a_record_of_one_engine_opens_with_the_other() {
    for [first, second] in [["rten", "onnxruntime"], ["onnxruntime", "rten"]] {
        let sandbox = Sandbox::with_data();
        let key = enrol(&sandbox, &format!("--engine {first} --face"), "orl/s1", "pgm");
        assert_eq!(
            derive(&sandbox, &format!("--engine {second} --face orl/s1/07.pgm")).done(),
            key
        );
    }
}

#[test]
#[ignore = "needs the benchmark data and ImageMagick"]
fn every_form_of_a_photo_gives_the_same_key() {
    let sandbox = Sandbox::with_data();
    let key = enrol(&sandbox, "--face", "lfw/u0002", "jpg");
    for recipe in [
        "-interlace Plane progressive.jpg",
        "-colorspace CMYK cmyk.jpg",
        "-colorspace Gray grey.png",
        "-colors 200 -define png:format=png8 palette.png",
        "-alpha on -define png:color-type=6 alpha.png",
        "-depth 16 -define png:bit-depth=16 deep.png",
        "-colors 256 -type Palette palette.tif",
        "-compress LZW lzw.tif",
        "plain.bmp",
        "plain.pgm",
        "plain.webp",
        "CAPITALS.JPG",
        "-flop -orient TopRight 2.tif",
        "-rotate 180 -orient BottomRight 3.tif",
        "-flip -orient BottomLeft 4.tif",
        "-transpose -orient LeftTop 5.tif",
        "-rotate 270 -orient RightTop 6.tif",
        "-transverse -orient RightBottom 7.tif",
        "-rotate 90 -orient LeftBottom 8.tif",
        "-resize 3000x3000 -gravity center -extent 4000x3000 12mp.jpg",
        "-resize 1500x1500 -gravity center -extent 2000x1500 -sample 400% 48mp.jpg",
        "-gravity center -crop 110x130+0+5 filled.jpg",
        "-background gray -extent 1000x750-600-100 tenth.jpg",
        "-distort SRT 30 left.jpg",
        "-distort SRT -30 right.jpg",
        "( lfw/u0003/01.jpg -resize 40% ) ( lfw/u0004/01.jpg -resize 30% ) +append bystanders.jpg",
    ] {
        convert(&sandbox, &format!("{PHOTO} {recipe}"));
        let name = recipe.rsplit(' ').next().unwrap();
        let outcome = derive(&sandbox, &format!("--face {name}"));
        assert_eq!(String::from_utf8_lossy(&outcome.0.stdout), key, "{name}: {}", outcome.stderr());
    }

    convert(&sandbox, &format!("{PHOTO} lfw/u0003/01.jpg +append two.jpg"));
    derive(&sandbox, "--face two.jpg").refused(&["two.jpg", "faces"]);
    sandbox.write("cut.jpg", &sandbox.read(PHOTO)[..6000]);
    derive(&sandbox, "--face cut.jpg").refused(&["cut.jpg", "cut off"]);
    sandbox.write("phone.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\0");
    derive(&sandbox, "--face phone.jpg").refused(&["phone.jpg", "HEIC"]);
}
