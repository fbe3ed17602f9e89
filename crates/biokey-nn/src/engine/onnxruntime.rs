use std::{
    env::{self, consts},
    fmt::Display,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use biokey_core::{Inference, InferenceError, Tensor};
use ort::{environment::Environment, logging::LogLevel, session::Session, value::TensorRef};

/// Every other `ort` call panics if the library is missing, so this comes first.
static ENVIRONMENT: LazyLock<Result<Environment, String>> = LazyLock::new(|| {
    let path = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).unwrap_or_else(|| {
        format!("{}onnxruntime{}", consts::DLL_PREFIX, consts::DLL_SUFFIX).into()
    });
    let builder = ort::init_from(path).map_err(|cause| {
        format!(
            "ONNX Runtime is not available ({cause}); set ORT_DYLIB_PATH to its shared library, \
             which `pip install onnxruntime` puts in onnxruntime/capi"
        )
    })?;
    let environment = builder.with_telemetry(false).build().map_err(|cause| cause.to_string())?;
    environment.set_log_level(LogLevel::Fatal);
    Ok(environment)
});

/// An `ort` session serves one call at a time, so there are as many as calls have overlapped.
pub(super) struct Network {
    onnx: Vec<u8>,
    idle: Mutex<Vec<Session>>,
}

impl Network {
    pub(super) fn load(onnx: Vec<u8>) -> Result<Self, InferenceError> {
        let session = open(&onnx)?;
        super::check_one_input(session.inputs().len())?;
        Ok(Self { onnx, idle: Mutex::new(vec![session]) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inference for Network {
    fn run(&self, input: Tensor, outputs: &[&str]) -> Result<Vec<Tensor>, InferenceError> {
        let idle = self.idle().pop();
        let mut session = idle.map_or_else(|| open(&self.onnx), Ok)?;
        let result = run(&mut session, &input, outputs);
        self.idle().push(session);
        result
    }
}

fn open(onnx: &[u8]) -> Result<Session, InferenceError> {
    let environment = ENVIRONMENT.as_ref().map_err(one_line)?;
    let builder = Session::builder(environment).map_err(one_line)?;
    let builder = builder.with_log_level(LogLevel::Fatal).map_err(one_line)?;
    builder.with_intra_threads(1).map_err(one_line)?.commit_from_memory(onnx).map_err(one_line)
}

fn run(
    session: &mut Session,
    input: &Tensor,
    names: &[&str],
) -> Result<Vec<Tensor>, InferenceError> {
    let names: Vec<String> = match names {
        [] => session.outputs().iter().map(|output| output.name().into()).collect(),
        _ => names.iter().map(|&name| name.into()).collect(),
    };
    let input = TensorRef::from_array_view((input.shape(), input.values())).map_err(one_line)?;
    let outputs = session.run(ort::inputs![input]).map_err(one_line)?;
    let to_tensor = |name: &String| {
        let value = outputs.get(name).ok_or_else(|| one_line(format!("no output \"{name}\"")))?;
        let (shape, values) = value.try_extract_tensor::<f32>().map_err(one_line)?;
        let shape: Vec<usize> = shape.iter().map(|&side| side as usize).collect();
        Tensor::new(&shape, values.to_vec()).map_err(one_line)
    };
    names.iter().map(to_tensor).collect()
}

fn one_line(cause: impl Display) -> InferenceError {
    InferenceError::new(cause.to_string().replace('\n', " "))
}
