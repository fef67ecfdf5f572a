//! The kinds of job, and what each does.

use std::{sync::Arc, time::Instant};

use serde::{Deserialize, Serialize};

use super::{Failure, Jobs, runner::Progress};
use crate::{
    cluster, cpu,
    experiment::{self, LabelledCase, Plan},
    models,
    order::{self, SolveOptions},
    projects::{self, ImportOptions, Name, Projects, UploadOptions},
    review,
};

/// A job's description as it is stored. Its body, if it has one, is stored beside it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Upload {
        project: Name,
        options: UploadOptions,
    },
    Import {
        project: Name,
        options: ImportOptions,
    },
    Regroup {
        project: Name,
        dry_run: bool,
    },
    /// On a project's cases and modules, or else on the body's cases and labels.
    Experiment {
        project: Option<Name>,
        plan: Plan,
    },
    Order(SolveOptions),
    Train {
        model: String,
    },
    CrossValidate,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Projects(#[from] projects::Error),
    #[error(transparent)]
    Experiment(#[from] experiment::Error),
    #[error(transparent)]
    Order(#[from] order::Error),
    #[error(transparent)]
    Models(#[from] models::Error),
    #[error("the job was stopped")]
    Stopped,
    #[error("the job cannot be read or its result written: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the job failed unexpectedly")]
    Panicked(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether the job was interrupted, and may yet succeed.
    pub fn is_temporary(&self) -> bool {
        match self {
            Self::Projects(projects::Error::Store(error))
            | Self::Models(models::Error::Store(error)) => error.is_temporary(),
            Self::Projects(projects::Error::Interrupted)
            | Self::Models(models::Error::Review(review::Error::Stopped))
            | Self::Stopped => true,
            other => matches!(other, Self::Experiment(experiment::Error::Stopped)),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::Projects(error) => error.code(),
            Error::Experiment(error) => error.code(),
            Error::Models(error) => error.code(),
            Error::Order(error) => error.code(),
            Error::Stopped | Error::Json(_) | Error::Panicked(_) => "internal",
        };
        Self { code, detail: error.to_string() }
    }
}

impl Task {
    /// A project's writes keep their order. Long computations take turns, so that uploads have a runner.
    pub(super) fn lane(&self) -> String {
        match self {
            Self::Upload { project, .. }
            | Self::Import { project, .. }
            | Self::Regroup { project, .. } => {
                format!("project/{project}")
            }
            Self::Experiment { .. } | Self::Order(_) | Self::Train { .. } | Self::CrossValidate => {
                "computing".into()
            }
        }
    }

    /// Returns the result as JSON.
    pub(super) async fn run(
        self,
        Jobs { projects, models, .. }: Jobs,
        body: Vec<u8>,
        progress: Arc<Progress>,
    ) -> Result<String, Error> {
        match self {
            Self::Upload { project, options } => {
                Ok(serde_json::to_string(&projects.upload(&project, body, &options).await?)?)
            }
            Self::Import { project, options } => {
                Ok(serde_json::to_string(&projects.import(&project, body, options).await?)?)
            }
            Self::Regroup { project, dry_run } => {
                let report =
                    projects.regroup(&project, dry_run, |done| progress.report(done)).await?;
                Ok(serde_json::to_string(&report)?)
            }
            Self::Train { model } => Ok(serde_json::to_string(
                &models.train(&model, body, move |done| progress.report(done)).await?,
            )?),
            Self::CrossValidate => Ok(serde_json::to_string(
                &models.cross_validate(body, move |done| progress.report(done)).await?,
            )?),
            Self::Order(options) => {
                let solve = move || {
                    let plan = order::solve(&body, &options, Instant::now(), &|done| {
                        progress.report(done)
                    })?;
                    // A plan that was cut short is not the job's result.
                    progress.report(1.0).continue_value().ok_or(Error::Stopped)?;
                    Ok(String::from_utf8_lossy(&plan).into_owned())
                };
                cpu::aside(move |_| solve()).await
            }
            Self::Experiment { project, plan } => {
                let stored = match project {
                    Some(name) => Some(cases_with_modules(&projects, &name).await?),
                    None => None,
                };
                let run = move || {
                    let (cases, settings) = match stored {
                        Some(stored) => stored,
                        None => (experiment::read_cases(&body)?, cluster::Settings::default()),
                    };
                    plan.run(cases, &settings, |done| progress.report(done))
                };
                Ok(serde_json::to_string(&cpu::aside(move |_| run()).await?)?)
            }
        }
    }
}

async fn cases_with_modules(
    projects: &Projects,
    name: &Name,
) -> Result<(Vec<LabelledCase>, cluster::Settings), projects::Error> {
    let project = projects.find(name).await?;
    let cases = projects.live_versions(&project).await?.into_iter().map(|version| version.case);
    let filed = cases.filter(|case| !case.module.is_empty());
    let labelled = filed.map(|case| LabelledCase {
        text: case.text,
        created_at: case.created_at,
        label: case.module,
    });
    Ok((labelled.collect(), project.settings.clustering))
}
