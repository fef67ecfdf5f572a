//! Shows how a project reads a text, for choosing its terms and stop words.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, Problem,
    body::Body,
    extract::{NoOptions, Path},
    projects::ProjectPath,
};
use crate::{
    cpu,
    text::{self, Folded, PartOfSpeech, TokenKind},
};

const MAX_TEXT_BYTES: usize = 100_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Sample {
    #[schema(example = "1. 长按WiFi图标1.5秒")]
    text: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Tokens {
    tokens: Vec<Token>,
}

#[derive(Serialize, ToSchema)]
struct Token {
    /// As written.
    text: String,
    /// As clustering sees it.
    folded: String,
    kind: TokenKind,
    part_of_speech: PartOfSpeech,
}

/// See how the project splits a text into words
#[utoipa::path(post, path = "/v1/projects/{project}/tokens", operation_id = "split_text", tag = "projects",
    params(ProjectPath), request_body = Sample, responses((status = OK, description = "The tokens, in order", body = Tokens)))]
pub(super) async fn post(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Body(Sample { text }): Body<Sample>,
) -> Result<Json<Tokens>, Problem> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Problem::too_large(MAX_TEXT_BYTES));
    }
    let project = app.projects.find(&path.project).await?;
    let split = || {
        let folded = Folded::new(&text);
        let tokens = project.analyzer().tokens(&folded);
        let tagged =
            text::tag(&tokens).into_iter().zip(tokens).map(|(part_of_speech, token)| Token {
                text: text[token.span].to_owned(),
                folded: token.folded.to_owned(),
                kind: token.kind,
                part_of_speech,
            });
        tagged.collect()
    };
    Ok(Json(Tokens { tokens: cpu::run(text.len() + project.row.settings.len(), split).await }))
}
