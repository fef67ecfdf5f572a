//! Keys for one project each. Only a hash of a key is stored.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use sqlx::PgPool;

use crate::{
    projects::Name,
    store::{
        self,
        keys::{Access, Key},
    },
};

/// Lets secret scanners know one.
const PREFIX: &str = "testsift_";

/// The key's row, and the key itself, which is never shown again.
pub async fn make(
    db: &PgPool,
    project: &Name,
    access: Access,
) -> Result<(Key, String), store::Error> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).expect("the system has a source of randomness");
    let secret = format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(random));
    Ok((store::keys::insert(db, &hash(&secret), project, access).await?, secret))
}

/// Looked up on every call, so that revoking takes effect at once on every instance.
pub async fn find(db: &PgPool, secret: &str) -> Result<Option<Key>, store::Error> {
    if secret.starts_with(PREFIX) { store::keys::find(db, &hash(secret)).await } else { Ok(None) }
}

/// A key is random and long, so it needs no salt and no slow hash.
fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}
