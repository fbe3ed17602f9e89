//! What every engine must do, on a generated network.
#![allow(clippy::unwrap_used)]

use biokey_core::Tensor;
use biokey_nn::Engine;
use rayon::prelude::*;
use rten_onnx::onnx::*;

/// Two outputs, `relu` and `neg`, of an input that is declared as 1×1×2×2.
fn network() -> Vec<u8> {
    let value = |name: &str| {
        let dim = [1, 1, 2, 2].map(|side| Dimension { dim_value: Some(side), dim_param: None });
        let shape = Some(TensorShapeProto { dim: dim.into() });
        let tensor_type = Some(TypeProtoTensor { elem_type: Some(DataType::FLOAT), shape });
        let r#type = Some(TypeProto { tensor_type, sequence: None });
        ValueInfoProto { name: Some(name.into()), r#type }
    };
    let node = |operator: &str| NodeProto {
        op_type: Some(operator.into()),
        input: vec!["image".into()],
        output: vec![operator.to_lowercase()],
        ..Default::default()
    };
    let graph = GraphProto {
        node: vec![node("Relu"), node("Neg")],
        input: vec![value("image")],
        output: vec![value("relu"), value("neg")],
        ..Default::default()
    };
    let opset_import = vec![OperatorSetIdProto { domain: None, version: Some(11) }];
    let model =
        ModelProto { ir_version: Some(6), graph: Some(graph), opset_import, ..Default::default() };
    model.write_buf().unwrap()
}

fn row(values: &[f32]) -> Tensor {
    Tensor::new(&[1, 1, 1, values.len()], values.into()).unwrap()
}

fn conforms(engine: Engine) {
    let fixed = engine.load(network()).unwrap();
    let square = Tensor::new(&[1, 1, 2, 2], vec![1.0, -2.0, 3.0, -4.0]).unwrap();
    assert_eq!(fixed.run(square, &["relu"]).unwrap()[0].values(), [1.0, 0.0, 3.0, 0.0]);
    assert!(fixed.run(row(&[1.0, -2.0]), &[]).is_err());

    let free = engine.load_any_size(&network()).unwrap();
    let run = |names| free.run(row(&[1.0, -2.0]), names);
    assert_eq!(run(&[]).unwrap(), [row(&[1.0, 0.0]), row(&[-1.0, 2.0])]);
    assert_eq!(run(&["neg", "relu"]).unwrap(), [row(&[-1.0, 2.0]), row(&[1.0, 0.0])]);
    assert!(run(&["absent"]).unwrap_err().to_string().contains("absent"));

    (1..200).into_par_iter().for_each(|n| {
        let output = free.run(row(&vec![n as f32; n]), &["neg"]).unwrap();
        assert_eq!(output, [row(&vec![-(n as f32); n])]);
    });

    for bad in [&b""[..], b"not a network", &network()[..40]] {
        assert!(engine.load(bad.into()).is_err());
        assert!(engine.load_any_size(bad).is_err());
    }
}

#[test]
fn rten_conforms() {
    conforms(Engine::Rten);
}

#[cfg(feature = "onnxruntime")]
#[test]
#[ignore = "needs ONNX Runtime at ORT_DYLIB_PATH"]
fn onnxruntime_conforms() {
    conforms(Engine::OnnxRuntime);
}

#[cfg(feature = "onnxruntime")]
#[test]
fn a_missing_library_is_an_error() {
    const MISSING: &str = "/no/such/libonnxruntime.so";
    if std::env::var("ORT_DYLIB_PATH").as_deref() != Ok(MISSING) {
        // The library is loaded once in a process, so this test needs one of its own.
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        let output = test.arg("a_missing_library").env("ORT_DYLIB_PATH", MISSING).output().unwrap();
        return assert!(output.status.success(), "{output:?}");
    }
    for _ in 0..2 {
        let message = Engine::OnnxRuntime.load(network()).err().unwrap().to_string();
        assert!(message.contains(MISSING) && message.contains("ORT_DYLIB_PATH"), "{message}");
    }
}
