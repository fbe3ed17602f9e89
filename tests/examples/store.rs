//! Writes the stored files of the current format into a new folder, from synthetic input.
//! Run it once for each format version; the files of a released version never change.

use std::{env, error::Error, fs, path::PathBuf};

use biokey::{
    Calibration, Capture, Factor, Key, Modality, RecoveryCode, Template, age, hazmat,
    soft_key::Enroller, vision::synthetic::Eye,
};
use biokey_tests::*;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: store FOLDER")?);
    fs::create_dir(&folder)?;
    let rng = &mut rng(1);
    let (key, code) = (Key::random(rng), RecoveryCode::random(rng));
    fs::write(folder.join("recovery-code.txt"), format!("{}\n", *code.to_text()))?;
    let mut store = |name: &str, template: Template, factor: Factor| {
        let mut enroller = Enroller::new(&factor, rng)?;
        enroller.add(&template, rng)?;
        let record = enroller.seal(&key, Some(&code), rng)?;
        fs::write(folder.join(name), record.as_bytes())?;
        Ok::<_, Box<dyn Error>>(record)
    };

    let passphrase = Factor::passphrase("cr\u{e8}me br\u{fb}l\u{e9}e")?;
    let record = store("embedding.biokey", template(&embeddings(0.7), &person(1)), passphrase)?;
    age::encrypt(&record, &b"a stored letter"[..], fs::File::create(folder.join("letter.age"))?)?;

    let captures = [1, 2, 3].map(|shot| Capture::from(Eye::new(1).capture(shot)));
    store("iris.biokey", Modality::iris().template(&captures)?, hazmat::biometric_only())?;

    let people: Vec<_> = (100..400).map(|seed| vec![person(seed)]).collect();
    let calibration = Calibration::fit(Modality::embedding().extractor_id().clone(), &people)?;
    fs::write(folder.join("embedding.calibration"), calibration.to_bytes())?;
    let calibrated = Modality::embedding().with_calibration(calibration)?;
    store("calibrated.biokey", template(&calibrated, &person(1)), secret(1))?;
    Ok(())
}
