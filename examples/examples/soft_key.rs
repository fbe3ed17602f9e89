//! Enrols a synthetic eye, stores the record, and gets the key back from a new capture.

use biokey::{Capture, Factor, Modality, PrivateFile, Record, soft_key, vision::synthetic::Eye};
use data_encoding::HEXLOWER;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("me.biokey");
    let (iris, eye) = (Modality::iris(), Eye::new(1));
    let factor = Factor::passphrase("correct horse battery")?;

    let template = iris.template(&[1, 2, 3].map(|shot| Capture::from(eye.capture(shot))))?;
    let enrolled = soft_key::enroll(&[template], &factor, &mut rand::rng())?;
    PrivateFile::create(&path)?.finish_with(enrolled.record.as_bytes())?;
    println!("enrolled:   {}", HEXLOWER.encode(&enrolled.key.derive("example", 256)?));

    // On another day, only the file, the passphrase and the eye are left.
    let record = Record::from_bytes(&std::fs::read(&path)?)?;
    let key = soft_key::reproduce(&record, &[iris.read(&eye.capture(4).into())?], &factor)?;
    println!("reproduced: {}", HEXLOWER.encode(&key.derive("example", 256)?));

    let stranger = iris.read(&Eye::new(2).capture(1).into())?;
    println!("a stranger: {:?}", soft_key::reproduce(&record, &[stranger], &factor));
    Ok(())
}
