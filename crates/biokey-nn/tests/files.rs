//! Model files from a folder, and from a server on loopback.
#![allow(clippy::unwrap_used)]

use std::fs;

use biokey_nn::{ModelFile, ModelFileError};

/// The SHA-256 of "abc", from FIPS 180.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn file() -> ModelFile {
    ModelFile::new("net.onnx", ABC).unwrap()
}

#[test]
fn a_file_is_read_only_with_its_digest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net.onnx");
    assert!(matches!(file().read(folder.path()), Err(ModelFileError::Read { .. })));
    fs::write(&path, "abd").unwrap();
    assert!(matches!(file().read(folder.path()), Err(ModelFileError::Mismatch { .. })));
    fs::write(&path, "abc").unwrap();
    assert_eq!(file().read(folder.path()).unwrap(), b"abc");
}

#[test]
fn names_and_digests_are_checked() {
    assert_eq!(ModelFile::new("net.onnx", &ABC.to_uppercase()).unwrap(), file());
    assert!(matches!(ModelFile::new("net.onnx", &ABC[2..]), Err(ModelFileError::Digest(_))));
    for name in ["", "..", "../net.onnx", "/net.onnx", "a/net.onnx"] {
        assert!(matches!(ModelFile::new(name, ABC), Err(ModelFileError::Name(_))), "{name}");
    }
}

#[cfg(feature = "download")]
mod download {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
        thread::{self, JoinHandle},
    };

    use biokey_nn::Hub;

    use super::*;

    /// Gives each reply (status and headers, body) once, and returns the request lines.
    fn serve(replies: &[(&'static str, &'static str)]) -> (String, JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let replies = replies.to_vec();
        let answer = move |(head, body)| {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let mut request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}").unwrap();
            request.swap_remove(0)
        };
        (endpoint, thread::spawn(move || replies.into_iter().map(answer).collect()))
    }

    const GOOD: (&str, &str) = ("200 OK\r\nContent-Length: 3", "abc");

    #[test]
    fn a_file_is_downloaded_once_through_a_redirect() {
        let cache = tempfile::tempdir().unwrap();
        let (endpoint, server) =
            serve(&[("302 Found\r\nLocation: /blob\r\nContent-Length: 0", ""), GOOD]);
        let hub = Hub::new(&endpoint, cache.path());
        let mut reports = Vec::new();
        for _ in 0..2 {
            let content = hub.fetch("owner/name", &file(), |p| reports.push((p.received, p.total)));
            assert_eq!(content.unwrap(), b"abc");
        }
        assert_eq!(reports, [(0, Some(3)), (3, Some(3))]);
        assert_eq!(
            server.join().unwrap(),
            ["GET /owner/name/resolve/main/net.onnx HTTP/1.1", "GET /blob HTTP/1.1"]
        );
    }

    #[test]
    fn a_damaged_copy_in_the_cache_is_replaced() {
        let cache = tempfile::tempdir().unwrap();
        let path = cache.path().join("owner/name/net.onnx");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "ab").unwrap();
        Hub::new(&serve(&[GOOD]).0, cache.path()).fetch("owner/name", &file(), |_| ()).unwrap();
        assert_eq!(fs::read(path).unwrap(), b"abc");
    }

    #[test]
    fn a_failure_leaves_nothing_and_says_what_to_put_where() {
        for (reply, cause) in [
            (("403 Forbidden\r\nContent-Length: 0", ""), "status 403"),
            (("200 OK\r\nContent-Length: 3", "ab"), "connection failed"),
            (("200 OK\r\nContent-Length: 3", "abd"), "SHA-256"),
            (("200 OK\r\nContent-Length: 9999999999", ""), "limit"),
        ] {
            let cache = tempfile::tempdir().unwrap();
            let (endpoint, _) = serve(&[reply]);
            let result = Hub::new(&endpoint, cache.path()).fetch("owner/name", &file(), |_| ());
            let message = result.unwrap_err().to_string();
            let folder = cache.path().join("owner/name");
            assert!(message.contains(cause), "{message}");
            assert!(message.contains(&format!("{endpoint}owner/name/resolve/main/net.onnx")));
            assert!(message.contains(folder.join("net.onnx").to_str().unwrap()));
            assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
        }
    }
}
