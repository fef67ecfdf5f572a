//! What happens to review models. They belong to the service, and live in PostgreSQL.

mod encoders;

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub use encoders::Encoders;
use sqlx::PgPool;

use crate::{
    cpu,
    evaluation::Evaluation,
    import,
    review::{self, BUILT_IN, BUILT_IN_NAME, Grading, Model, Plan, Training, bert::Pretrained},
    store::{self, models::ModelRow},
    watcher::Watcher,
};

const MAX_NAME_BYTES: usize = 128;
const MODELS_IN_MEMORY: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no model named `{0}`: train it, or list the models")]
    NoSuchModel(String),
    #[error(
        "a model's name has at most {MAX_NAME_BYTES} bytes and no control character, and `{BUILT_IN_NAME}` is taken"
    )]
    Name,
    #[error("the encoder `{name}` is not among those that TESTSIFT_ENCODERS allows: [{allowed}]")]
    NotAllowed { name: String, allowed: String },
    #[error("the encoder `{name}` cannot be loaded: {cause}")]
    Unavailable { name: String, cause: String },
    #[error(transparent)]
    Body(#[from] import::Error),
    #[error(transparent)]
    Review(#[from] review::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoSuchModel(_) => "no_such_model",
            Self::Name => "invalid_path",
            Self::NotAllowed { .. } => "encoder_not_allowed",
            Self::Unavailable { .. } | Self::Review(review::Error::Bert(_)) => {
                "encoder_unavailable"
            }
            Self::Body(error) => error.code(),
            Self::Review(review::Error::Invalid { .. } | review::Error::Evaluation(_)) => {
                "invalid_body"
            }
            Self::Review(review::Error::Damaged | review::Error::Stopped) | Self::Store(_) => {
                "internal"
            }
        }
    }
}

/// Names and versions with their models, the latest used last.
type Cache = VecDeque<(String, i64, Arc<Model>)>;

#[derive(Clone, Debug)]
pub struct Models {
    db: PgPool,
    encoders: Arc<Encoders>,
    cache: Arc<Mutex<Cache>>,
}

impl Models {
    pub fn new(db: PgPool, encoders: Encoders) -> Self {
        Self { db, encoders: Arc::new(encoders), cache: Arc::default() }
    }

    /// Refuses what a job would fail on at once, and gives the body back. Without a name it is for cross-validation.
    pub async fn check(&self, name: Option<&str>, body: Vec<u8>) -> Result<Vec<u8>, Error> {
        if name.is_some_and(|name| {
            name == BUILT_IN_NAME || name.len() > MAX_NAME_BYTES || name.contains(char::is_control)
        }) {
            return Err(Error::Name);
        }
        let (encoders, needs_folds) = (self.encoders.clone(), name.is_none());
        cpu::aside(move |_| {
            let training = read(&body)?;
            training.plan()?.encoder.map(|name| encoders.slot(&name)).transpose()?;
            needs_folds.then(|| training.folds()).transpose()?;
            Ok(body)
        })
        .await
    }

    /// Replaces any model of that name, once the training is done.
    pub async fn train(
        &self,
        name: &str,
        body: Vec<u8>,
        watcher: impl Progress,
    ) -> Result<ModelRow, Error> {
        let train = |training: &Training, plan: &Plan, base: Option<&_>, watcher: Watcher| {
            Ok((plan.clone(), training.train(plan, base, watcher)?.to_bytes()?))
        };
        let (plan, weights) = self.run(body, watcher, train).await?;
        Ok(store::models::put(&self.db, name, &plan, &weights).await?)
    }

    pub async fn cross_validate(
        &self,
        body: Vec<u8>,
        watcher: impl Progress,
    ) -> Result<Evaluation, Error> {
        self.run(body, watcher, Training::cross_validate).await
    }

    /// Answers in JSON, since the grades borrow from the comments.
    pub async fn grade(&self, body: Vec<u8>) -> Result<String, Error> {
        let grading: Grading =
            cpu::run(body.len(), || import::parse(&import::decode(&{ body })?)).await?;
        let model = match grading.model.as_deref() {
            None | Some(BUILT_IN_NAME) => None,
            Some(name) => Some(self.load(name).await?),
        };
        let table = store::models::grade_table(&self.db).await?;
        cpu::aside(move |watcher| {
            let model = model.unwrap_or_else(|| BUILT_IN.clone());
            Ok(store::to_json(&grading.grade(&model, &table, watcher)?))
        })
        .await
    }

    pub async fn delete(&self, name: &str) -> Result<(), Error> {
        self.cache().retain(|cached| cached.0 != name);
        store::models::delete(&self.db, name)
            .await?
            .then_some(())
            .ok_or_else(|| Error::NoSuchModel(name.into()))
    }

    async fn run<T: Send + 'static>(
        &self,
        body: Vec<u8>,
        watcher: impl Progress,
        work: impl FnOnce(
            &Training,
            &Plan,
            Option<&Arc<Pretrained>>,
            Watcher,
        ) -> Result<T, review::Error>
        + Send
        + 'static,
    ) -> Result<T, Error> {
        let encoders = self.encoders.clone();
        cpu::aside(move |_| {
            let training = read(&{ body })?;
            let plan = training.plan()?;
            let base = plan.encoder.as_ref().map(|name| encoders.load(name)).transpose()?;
            Ok(work(&training, &plan, base.as_ref(), &watcher)?)
        })
        .await
    }

    /// Another instance may have trained it again, so the version is always looked up.
    async fn load(&self, name: &str) -> Result<Arc<Model>, Error> {
        let cached = self.cache().iter().find(|cached| cached.0 == name).cloned();
        let missing = || Error::NoSuchModel(name.into());
        let found = if name.contains('\0') {
            None
        } else {
            store::models::find(&self.db, name, cached.as_ref().map(|cached| cached.1)).await?
        };
        let (ModelRow { version, plan, .. }, weights) = found.ok_or_else(missing)?;
        let encoders = self.encoders.clone();
        let model = match weights {
            None => cached.ok_or_else(missing)?.2,
            Some(weights) => {
                let read = move || {
                    let base = plan.encoder.map(|name| encoders.load(&name)).transpose()?;
                    Ok::<_, Error>(Arc::new(Model::from_bytes(&weights, plan.labels, base)?))
                };
                cpu::aside(move |_| read()).await?
            }
        };
        let mut cache = self.cache();
        cache.retain(|cached| cached.0 != name);
        if cache.len() == MODELS_IN_MEMORY {
            cache.pop_front();
        }
        cache.push_back((name.into(), version, model.clone()));
        Ok(model)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Hears the share done, and may stop the work.
pub trait Progress: Fn(f32) -> ControlFlow<()> + Send + Sync + 'static {}

impl<F: Fn(f32) -> ControlFlow<()> + Send + Sync + 'static> Progress for F {}

fn read(body: &[u8]) -> Result<Training, import::Error> {
    import::parse(&import::decode(body)?)
}
