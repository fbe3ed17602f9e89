//! Embedding files as numpy, pandas, R and spreadsheets write them.
#![allow(clippy::unwrap_used)]

use biokey::embedding::{EmbeddingError as Error, MAX_BYTES, MAX_ROWS, MAX_VALUES, parse};
use biokey_core::Features;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ROWS: [[f32; 3]; 2] = [[0.5, -0.25, 1.5], [-2.5, 0.125, 0.75]];

fn features<R: AsRef<[f32]>>(rows: &[R]) -> Vec<Features> {
    rows.iter().map(|row| Features::new(row.as_ref().to_vec()).unwrap()).collect()
}

#[track_caller]
fn assert_all_give<R: AsRef<[f32]>>(rows: &[R], files: &[&str]) {
    for file in files {
        assert_eq!(parse(file.as_bytes()), Ok(features(rows)), "{file:?}");
    }
}

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [&b"\x93NUMPY\x01\0"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data]
        .concat()
}

fn float32(shape: &str, values: &[f32]) -> Vec<u8> {
    npy("'<f4'", "False", shape, &values.iter().flat_map(|v| v.to_le_bytes()).collect::<Vec<_>>())
}

#[test]
fn npy_in_every_type_and_order() {
    let by_column = [0, 3, 1, 4, 2, 5].map(|index| ROWS.as_flattened()[index]);
    for (fortran, values) in [("False", ROWS.as_flattened()), ("True", &by_column)] {
        let encode = |f: fn(f32) -> Vec<u8>| values.iter().flat_map(|&v| f(v)).collect::<Vec<_>>();
        for (descr, data) in [
            ("'<f2'", encode(|v| npyz::half::f16::from_f32(v).to_le_bytes().into())),
            ("'<f4'", encode(|v| v.to_le_bytes().into())),
            ("'>f4'", encode(|v| v.to_be_bytes().into())),
            ("'<f8'", encode(|v| f64::from(v).to_le_bytes().into())),
            ("'>f8'", encode(|v| f64::from(v).to_be_bytes().into())),
        ] {
            for shape in ["(2, 3)", "(2, 1, 3)", "(1, 2, 3)", "(2, 3, 1, 1)"] {
                assert_eq!(parse(&npy(descr, fortran, shape, &data)), Ok(features(&ROWS)));
            }
        }
    }
    for shape in ["(3,)", "(1, 3)", "(3, 1)", "(1, 1, 3)"] {
        assert_eq!(parse(&float32(shape, &ROWS[0])), Ok(features(&ROWS[..1])), "{shape}");
    }
}

#[test]
fn npy_that_is_not_what_it_claims() {
    let whole = float32("(2, 3)", ROWS.as_flattened());
    for length in 6..whole.len() {
        assert_eq!(parse(&whole[..length]), Err(Error::CutOff), "{length}");
    }
    assert_eq!(parse(&float32("(65536, 65536)", &[1.0])), Err(Error::CutOff));
    assert_eq!(parse(b"\x93NUMPY\x02\0\xff\xff\xff\xff{"), Err(Error::CutOff));
    assert_eq!(parse(&float32("(0, 3)", &[])), Err(Error::Empty));
    assert_eq!(
        parse(&float32("(2, 2, 3)", &[1.0; 12])),
        Err(Error::Shape { shape: vec![2, 2, 3] })
    );
    assert_eq!(parse(&float32("(2, 2)", &[1.0, 2.0, 0.0, 0.0])), Err(Error::Zero { row: 2 }));
    assert_eq!(parse(&float32("(2,)", &[1.0, f32::NAN])), Err(Error::NotFinite { row: 1 }));
    for (file, cause) in [
        (whole.repeat(2), "more data follows"),
        (float32("(4294967296, 4294967296)", &[]), "shape is impossible"),
        (float32(&"(".repeat(999), &[]), "records"),
        (npy("'|O'", "False", "(1,)", b"\x80\x04"), "pickled"),
        (npy("'<i8'", "False", "(1,)", &[1; 8]), "<i8"),
        (npy("[('a', '<f4')]", "False", "(1,)", &[1; 4]), "records"),
    ] {
        let message = parse(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn tables_in_every_dialect() {
    assert_all_give(
        &ROWS,
        &[
            "0.5,-0.25,1.5\n-2.5,0.125,0.75",
            "\u{feff}0.5,-0.25,1.5\r\n-2.5,0.125,0.75\r\n",
            "0.5,-0.25,1.5\r-2.5,0.125,0.75\r",
            "\n0.5, -0.25, 1.5,\n,,,\n \n-2.5, 0.125, 0.75,\n\n",
            "\"0.5\",\"−0.25\",\"+1.5\"\n\"-2.5\", \"0.125\",\".75\"\n",
            "0.5;-0.25;1.5\n-2.5;0.125;0.75\n",
            "sep=;\n0,5;-0,25;1,5\n-2,5;1,25E-01;0,75\n",
            "\"0,5\",\"-0,25\",\"1,5\"\n\"-2,5\",\"0,125\",\"0,75\"\n",
            "0,5\t-0,25\t1,5\n-2,5\t0,125\t0,75\n",
            "0,5 -0,25 1,5\n-2,5 0,125 0,75\n",
            "# model 2\n5.0e-01 -2.5e-01 1.5e+00\n-2.5e+00 1.25e-01 7.5e-01\n",
            "   0.500  -0.250   1.500\n  -2.500   0.125   0.750\n",
        ],
    );
    let text = "\u{feff}0.5\t-0.25\t1.5\r\n-2.5\t0.125\t0.75\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse(&utf16), Ok(features(&ROWS)));
    assert_eq!(parse(b"Ren\xe9,0.5,-0.25,1.5"), Ok(features(&ROWS[..1])));
}

#[test]
fn headers_row_numbers_and_labels_are_left_out() {
    assert_all_give(
        &ROWS,
        &[
            "x,y,z\n0.5,-0.25,1.5\n-2.5,0.125,0.75\n",
            "Export of 2 May,,\n\ne0,e1,e2\n0.5,-0.25,1.5\n-2.5,0.125,0.75\n",
            ",0,1,2\n0,0.5,-0.25,1.5\n1,-2.5,0.125,0.75\n",
            ",0,1,2\n17,0.5,-0.25,1.5\n4,-2.5,0.125,0.75\n",
            ";0;1;2\n0;0,5;-0,25;1,5\n1;-2,5;0,125;0,75\n",
            ",Unnamed: 0,0,1,2\n0,0,0.5,-0.25,1.5\n1,1,-2.5,0.125,0.75\n",
            "0,1,2\n0.5,-0.25,1.5\n-2.5,0.125,0.75\n",
            "1,2,3\n0.5,-0.25,1.5\n-2.5,0.125,0.75\n",
            "0,0.5,-0.25,1.5\n1,-2.5,0.125,0.75\n",
            " 0 1 2\n0 0.5 -0.25 1.5\n1 -2.5 0.125 0.75\n",
            "\"V1\" \"V2\" \"V3\"\n\"1\" 0.5 -0.25 1.5\n\"2\" -2.5 0.125 0.75\n",
            "ID,x,y,z\n7,0.5,-0.25,1.5\n7,-2.5,0.125,0.75\n",
            "photo,0,1,2,quality\n01.jpg,0.5,-0.25,1.5,0.9\n02.jpg,-2.5,0.125,0.75,\n",
            "\"left; a, b\",0.5,-0.25,1.5\nright eye,-2.5,0.125,0.75\n",
        ],
    );
    assert_all_give(&ROWS[..1], &[",0,1,2\n0,0.5,-0.25,1.5\n", "0,1,2\n0.5,-0.25,1.5\n"]);
    assert_all_give(&[[3.0, -7.0]], &[",0,1\n0,3,-7\n", "3,-7", "e0,e1\n3,-7"]);
    assert_all_give(&[[0.0, 0.5, 0.0]], &["0,0.5,0", "0.0,0.5,0.0", "e0,e1,e2\n0,0.5,0.0"]);
}

#[test]
fn numbered_columns_are_known_in_any_spelling_and_order() {
    assert_all_give(&ROWS[..1], &["e10,e8,e9\n1.5,0.5,-0.25", "b0,a1,a0\n0.5,-0.25,1.5"]);
    assert_all_give(
        &[[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]],
        &[
            "0.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0\n.1,.2,.3,.4,.5,.6,.7,.8",
            ",0E+00,1E+00,2E+00,3E+00,4E+00,5E+00,6E+00,7E+00\n0.0,.1,.2,.3,.4,.5,.6,.7,.8",
            "10,11,4,5,6,7,8,9\n.7,.8,.1,.2,.3,.4,.5,.6",
        ],
    );
}

#[test]
fn one_column_is_one_vector() {
    assert_all_give(
        &ROWS[..1],
        &[
            "0.5\n-0.25\n1.5\n",
            "Left eye, second try\n0.5\n-0.25\n1.5\n",
            "embedding\n0.5\n-0.25\n1.5\n",
            "0,5\n-0,25\n1,5\n",
            ",0\n0,0.5\n1,-0.25\n2,1.5\n",
            "0,0.5\n1,-0.25\n2,1.5\n",
            "[[0.5], [-0.25], [1.5]]",
        ],
    );
}

#[test]
fn json_flat_or_nested() {
    assert_all_give(&ROWS[..1], &["[0.5, -0.25, 1.5]", "\u{feff} [[[0.5,-25e-2,1.5]]]\r\n"]);
    assert_all_give(
        &ROWS,
        &[
            "[[0.5, -0.25, 1.5], [-2.5, 0.125, 0.75]]",
            "[[[0.5, -0.25, 1.5]], [[-2.5, 0.125, 0.75]]]",
            "[0.5, -0.25, 1.5]\n[-2.5, 0.125, 0.75]\n",
            r#"{"model": "m", "embeddings": [[0.5, -0.25, 1.5], [-2.5, 0.125, 0.75]]}"#,
            r#"[{"embedding": [0.5, -0.25, 1.5], "box": [1]}, {"embedding": [-2.5, 0.125, 0.75]}]"#,
        ],
    );
}

#[test]
fn bad_and_ambiguous_text_is_refused_with_its_place() {
    for (file, error) in [
        ("", Error::Empty),
        (" \r\n", Error::Empty),
        ("[]", Error::Empty),
        ("a,b\n", Error::Empty),
        (",0,1,2\n", Error::Empty),
        ("0,1,2,3,4,5,6,7\n", Error::Empty),
        ("a,b\r\n\r\n0.5,1.5\r\n0.0,-0.0\r\n", Error::Zero { row: 4 }),
        ("[[1, 2], [0, 0]]", Error::Zero { row: 2 }),
        ("nan,nan\n0.5,1.5\n", Error::NotFinite { row: 1 }),
        ("0.5\n1e39\n", Error::NotFinite { row: 2 }),
        ("[[1, 2], [NaN, 1]]", Error::NotFinite { row: 2 }),
        ("[1, -Infinity]", Error::NotFinite { row: 1 }),
        ("0.5,1.5\n0.5\n", Error::Ragged { row: 2, expected: 2, found: 1 }),
        ("0.5,1.5\n0.5,1.5,2.5\n", Error::Ragged { row: 2, expected: 2, found: 3 }),
        ("[[1, 2], [3]]", Error::Ragged { row: 2, expected: 2, found: 1 }),
        ("0.5,oops,1.5\n0.5,1.5,2.5\n", Error::NotANumber { row: 1, column: 2 }),
        ("about 0.25,0.5,1.5\n", Error::NotANumber { row: 1, column: 1 }),
        ("０.５\n0.5\n1.5\n", Error::NotANumber { row: 1, column: 1 }),
        (",1,2\n0.5,0.25,1.5\n", Error::AmbiguousColumn { column: 1 }),
        ("0,2,3,5,6,7,8,9\n.1,.2,.3,.4,.5,.6,.7,.8\n", Error::AmbiguousRow { row: 1 }),
        ("NA,0.5,1.5\n", Error::NotANumber { row: 1, column: 1 }),
        (",0,1\n0,0.5,\n", Error::NotANumber { row: 2, column: 3 }),
        ("0.5\n\"\"\n1.5\n", Error::NotANumber { row: 2, column: 1 }),
        ("#N/A\n0.5\n1.5\n", Error::NotANumber { row: 1, column: 1 }),
        ("[[1, 2], [3, null]]", Error::NotANumber { row: 2, column: 2 }),
        ("[[1, 2], [3", Error::CutOff),
        ("0\n0.5\n1.5\n", Error::AmbiguousRow { row: 1 }),
        ("0,1,2\n5,-3,9\n", Error::AmbiguousRow { row: 1 }),
        ("0,0.5,1.5\n", Error::AmbiguousColumn { column: 1 }),
        ("17,0.5,1.5\n4,0.5,2.5\n", Error::AmbiguousColumn { column: 1 }),
        ("0.5,1.5,7\n0.5,2.5,7\n", Error::AmbiguousColumn { column: 3 }),
        ("oops,0.5,1.5\n0.5,0.5,2.5\n", Error::AmbiguousColumn { column: 1 }),
        ("1,234;0.5\n", Error::MixedDecimalMarks { row: 1 }),
    ] {
        assert_eq!(parse(file.as_bytes()), Err(error), "{file:?}");
    }
    for file in ["[1, [2]]", "[[1], 2]", "[0.5 1.5]", r#"{"a": [1]}"#, &"[".repeat(9999)] {
        assert!(matches!(parse(file.as_bytes()), Err(Error::Malformed { .. })), "{file:.20}");
    }
}

#[test]
fn other_files_are_named() {
    for image in [&b"\x89PNG\r\n\x1a\n\0"[..], b"\xff\xd8\xff\xe0\0\x10JFIF", b"P2\n2 2\n9\n1 2\n"]
    {
        assert_eq!(parse(image), Err(Error::Image));
    }
    for (file, name) in [(&b"PK\x03\x04\0\0"[..], ".npz"), (b"\x80\x04\x95\0", "pickle")] {
        assert!(parse(file).unwrap_err().to_string().contains(name));
    }
    assert_all_give(&ROWS[..1], &["BM0,BM1,BM2\n0.5,-0.25,1.5"]);
}

#[test]
fn limits_are_exact() {
    let forms = |rows: usize, columns: usize| {
        let row = vec!["0.5"; columns].join(",");
        [
            vec![row.as_str(); rows].join("\n").into_bytes(),
            format!("[[{}]]", vec![row.as_str(); rows].join("],[")).into_bytes(),
            float32(&format!("({rows}, {columns})"), &vec![0.5; rows * columns]),
        ]
        .map(|file| parse(&file).map(|all| (all.len(), all[0].dimension())))
    };
    for (rows, columns, expected) in [
        (2, MAX_VALUES, Ok((2, MAX_VALUES))),
        (MAX_ROWS, 2, Ok((MAX_ROWS, 2))),
        (2, MAX_VALUES + 1, Err(Error::TooManyValues)),
        (MAX_ROWS + 1, 2, Err(Error::TooManyRows)),
    ] {
        forms(rows, columns).iter().for_each(|result| assert_eq!(*result, expected));
    }
    assert_eq!(parse(&vec![0; MAX_BYTES + 1]), Err(Error::TooManyBytes));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_layout_of_pandas_gives_its_values(
        rows in (2..12_usize).prop_flat_map(|columns| {
            prop::collection::vec(prop::collection::vec(-9.0..9.0_f32, columns), 1..5)
        }),
        (separator, mark) in prop::sample::select(
            &[(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")],
        ),
        header: bool,
        index: bool,
    ) {
        let line = |label: String, cells: Vec<String>| {
            index.then_some(label).into_iter().chain(cells).collect::<Vec<_>>().join(separator) + "\n"
        };
        let mut file = String::new();
        if header {
            file += &line(String::new(), (0..rows[0].len()).map(|c| c.to_string()).collect());
        }
        for (place, row) in rows.iter().enumerate() {
            let cells = row.iter().map(|&v| format!("{:?}", f64::from(v)).replace('.', mark));
            file += &line(place.to_string(), cells.collect());
        }
        let expected = if index && !header && rows.len() == 1 {
            Err(Error::AmbiguousColumn { column: 1 })
        } else {
            Ok(features(&rows))
        };
        prop_assert_eq!(parse(file.as_bytes()), expected, "{}", file);
    }

    #[test]
    fn any_text_gives_rows_or_one_line(file in r#"[-01.,;e "\t\r\n\[\]a#]{0,24}"#) {
        match parse(file.as_bytes()) {
            Ok(rows) => prop_assert!(rows.iter().all(|row| row.dimension() == rows[0].dimension())),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
