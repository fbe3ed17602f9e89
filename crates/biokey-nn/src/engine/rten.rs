use std::{panic, sync::Arc, thread};

use biokey_core::{Inference, InferenceError, Tensor};
use rten::{Model, NodeId, RunOptions, ThreadPool, Value};

thread_local! {
    static ONE_CORE: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

pub(super) struct Network(Model);

impl Network {
    pub(super) fn load(onnx: Vec<u8>) -> Result<Self, InferenceError> {
        let model = Model::load(onnx).map_err(InferenceError::new)?;
        super::check_one_input(model.input_ids().len())?;
        Ok(Self(model))
    }

    fn run_in(
        &self,
        pool: Option<Arc<ThreadPool>>,
        input: Value,
        outputs: &[NodeId],
    ) -> Result<Vec<Value>, InferenceError> {
        let inputs = vec![(self.0.input_ids()[0], input.into())];
        let options = RunOptions::default().with_thread_pool(pool);
        self.0.run(inputs, outputs, Some(options)).map_err(InferenceError::new)
    }
}

impl Inference for Network {
    fn run(&self, input: Tensor, outputs: &[&str]) -> Result<Vec<Tensor>, InferenceError> {
        let outputs = match outputs {
            [] => Ok(self.0.output_ids().to_vec()),
            names => names.iter().map(|name| self.0.node_id(name)).collect(),
        }
        .map_err(InferenceError::new)?;
        let shape = input.shape().to_vec();
        let input =
            Value::from_shape(&shape[..], input.into_values()).map_err(InferenceError::new)?;

        let values = if rayon::current_thread_index().is_some() {
            // The caller already fills the cores. A rayon worker that waits for another pool takes
            // on further jobs meanwhile, each with its own image, so a plain thread waits instead.
            let pool = ONE_CORE.with(Arc::clone);
            thread::scope(|scope| {
                thread::Builder::new()
                    .spawn_scoped(scope, || self.run_in(Some(pool), input, &outputs))
                    .map_err(InferenceError::new)?
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        } else {
            self.run_in(None, input, &outputs)
        };
        values?.into_iter().map(to_tensor).collect()
    }
}

fn to_tensor(value: Value) -> Result<Tensor, InferenceError> {
    let tensor = rten_tensor::Tensor::<f32>::try_from(value).map_err(InferenceError::new)?;
    let shape = rten_tensor::Layout::shape(&tensor).to_vec();
    Tensor::new(&shape, tensor.into_data()).map_err(InferenceError::new)
}
