use biokey_eval::{CsvError, Direction, Point, ScoreFile, Summary};

use crate::synthetic::trials;

const NAMES: [&str; 6] = ["=1+1", "@a;=b", "007", "'q\"\nx", "-2,3", "Zoë"];

fn curve(text: &[u8]) -> Result<Vec<Point>, CsvError> {
    Ok(ScoreFile::read(text, None)?.trials.scores().unwrap().curve().collect())
}

#[test]
fn our_own_file_reads_back_and_names_stay_text() {
    for direction in [Direction::Similarity, Direction::Distance] {
        let (trials, mut text, mut again) = (trials(NAMES, direction), Vec::new(), Vec::new());
        trials.write_csv(&mut text).unwrap();
        let file = ScoreFile::read(&*text, None).unwrap();
        assert!(file.has_decisions);
        assert_eq!(Summary::new(&file.trials).unwrap(), Summary::new(&trials).unwrap());
        file.trials.write_csv(&mut again).unwrap();
        assert_eq!(again, text);
        for row in csv::Reader::from_reader(&*text).records() {
            let row = row.unwrap();
            assert!([&row[3], &row[5]].iter().all(|name| name.starts_with('\'') || *name == "Zoë"));
        }
    }
}

#[test]
fn files_as_people_save_them_give_one_result() {
    let expected = curve(b"score,label\n0.9,1\n-0.25,0\n0.5,0\n").unwrap();
    for text in [
        &b"0.9,1\n-0.25,0\n0.5,0"[..],
        b"\xef\xbb\xbf0.9,1\r\n-0.25,0\r\n0.5,0\r\n",
        b"\xef\xbb\xbf\"Score\",\"Label\"\r0.9,TRUE\r-0.25,FALSE\r0.5,FALSE\r",
        b"sep=;\nscore;label;\n0,9;1;\n;;\n-0,25;0;\n0,5;0;\n",
        b"0,9;1\n-0,25;0\n0,5;0\n",
        b"Caf\xe9 run, 2\n\nid\tlabel\tSimilarity\n1\tmated\t9e-1\n2\tnon-mated\t-.25\n3\tImposter\t+0.5\n",
        b" 1   0.9\n-1  -0.25\n-1   0.5\n",
        b",score, label\n0, 0.9, 1.0\n1, -0.25, 0.0\n\n2, 0.5, 0.0\n",
        b"Reference Subject,probe_subject,score\na,a,0.9\na,b,-0.25\nb,a,0.5\n",
    ] {
        assert_eq!(curve(text).unwrap(), expected, "{}", text.escape_ascii());
    }
}

#[test]
fn a_doubtful_file_is_refused_with_the_cause() {
    for (text, cause) in [
        (&b""[..], "no score and label columns"),
        (b"0.9\n0.1\n", "no score and label columns"),
        (b"0.9,7\n0.8,1\n0.1,0\n", "no score and label columns"),
        (b"nan,1\n0.8,1\n0.1,0\n", "no score and label columns"),
        (b",1\n0.8,1\n0.1,0\n", "no score and label columns"),
        (b"\xff\xfes\0c\0", "UTF-16"),
        (b"score,distance,label\n", "mean the same"),
        (b"title\nscore,label\n0.9,1\nNaN,0\n", "line 4: \"NaN\" is not a score"),
        (b"score,label\r\n0.9,1\r\n\r\n,0\r\n", "line 4: \"\" is not a score"),
        (b"score,label\n0.9,2\n", "line 2: \"2\" is not a label"),
        (b"score,label\n0,1,1\n", "line 2: more cells"),
        (b"score\tlabel\n1,234\t1\n", "\"1,234\" is not a score"),
        (b"score;label\n1.234;1\n0,5;0\n", "decimal mark"),
        (b"score,label\n0.1,1\n0.9,0\n", "`distance`"),
    ] {
        let message = ScoreFile::read(text, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{}: {message}", text.escape_ascii());
    }
}

#[test]
fn distances_are_named_by_the_header_or_the_caller() {
    for (text, direction) in
        [("distance,label\n1,1\n9,0", None), ("1,1\n9,0", Some(Direction::Distance))]
    {
        let mut file = ScoreFile::read(text.as_bytes(), direction).unwrap();
        assert!(!file.has_decisions);
        file.trials.decide(1.0);
        let summary = Summary::new(&file.trials).unwrap();
        assert_eq!(
            (summary.gar, summary.far, summary.people, summary.rank1),
            (1.0, 0.0, None, None)
        );
    }
}
