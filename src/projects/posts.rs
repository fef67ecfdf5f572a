//! The quick way for small uploads of new cases, which are the common call.
//!
//! Each is planned on the cached library as it arrives, even while earlier ones are being stored.
//! All that are planned by then share the next commit: one statement, which does nothing if the
//! cache was stale. Those posts, and any that name a stored case, then go the locked way.

use std::{
    collections::VecDeque,
    mem,
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures_util::FutureExt;
use sqlx::PgConnection;
use tokio::sync::{Notify, oneshot};

use super::{
    Error, Projects, Report,
    cache::{Slot, Turn, discard},
    library::Library,
    plan,
    upload::{Rules, store_locked},
};
use crate::{
    case::{CaseNumber, Text},
    cluster::{Placement, Reader, Reading},
    cpu,
    import::{Content, Input},
    store::{self, cases::Version, changes::Event, commit, projects::ProjectId},
};

/// More posts than this in one commit would keep the first waiting too long.
const POSTS_PER_COMMIT: usize = 128;
/// After this many commits, other work on the project gets a turn.
const COMMITS_PER_TURN: usize = 32;
/// A post whose suspects keep changing goes the locked way in the end.
const FETCHES: u8 = 3;

/// A project's waiting posts.
#[derive(Debug, Default)]
pub(super) struct Posts {
    queue: Mutex<Queue>,
    arrived: Notify,
}

#[derive(Debug, Default)]
struct Queue {
    waiting: VecDeque<(Post, Reply)>,
    /// Whether a task is on its way to store them.
    is_attended: bool,
    /// The library's, as of the last turn.
    reader: Option<Arc<Reader>>,
}

#[derive(Debug)]
struct Post {
    inputs: Vec<Input>,
    /// A lone case is read by its own request's task, which keeps that work out of the turn.
    reading: Option<(Arc<Reader>, Reading)>,
    /// The texts of stored cases that it may duplicate.
    suspected: Vec<Text>,
    fetches_left: u8,
}

type Reply = oneshot::Sender<Result<Answer, Error>>;

#[derive(Debug)]
enum Answer {
    Stored(Report),
    /// The post has to come back with these cases, so that no other waits while they are read.
    Fetch(Post, ProjectId, Vec<CaseNumber>),
}

impl Posts {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) async fn store(
    projects: &Projects,
    slot: Arc<Slot>,
    inputs: Vec<Input>,
) -> Result<Report, Error> {
    let reader = slot.posts.queue().reader.clone();
    let reading = match (&inputs[..], reader) {
        ([Input { content: Content::Case(case), .. }], Some(reader)) => {
            let reading = reader.read(&[case.text()], |text| text);
            Some((reader, reading))
        }
        _ => None,
    };
    let mut post = Post { inputs, reading, suspected: Vec::new(), fetches_left: FETCHES };
    loop {
        let (reply, answer) = oneshot::channel();
        let was_attended = {
            let mut queue = slot.posts.queue();
            // Clients that give up and try again must not pile up behind a long write.
            if queue.waiting.len() >= POSTS_PER_COMMIT {
                queue.waiting.retain(|(_, reply)| !reply.is_closed());
            }
            queue.waiting.push_back((post, reply));
            mem::replace(&mut queue.is_attended, true)
        };
        if was_attended {
            slot.posts.arrived.notify_one();
        } else {
            projects.writes.spawn(attend(projects.clone(), slot.clone()));
        }
        match answer.await.map_err(|_| Error::Panicked)?? {
            Answer::Stored(report) => return Ok(report),
            Answer::Fetch(returned, project, numbers) => {
                post = returned;
                post.suspected.extend(store::cases::texts(&projects.db, project, &numbers).await?);
                post.fetches_left -= 1;
            }
        }
    }
}

/// Takes turns at the project until no post is waiting.
async fn attend(projects: Projects, slot: Arc<Slot>) {
    loop {
        // A panic fails the posts that it had taken, and no others.
        let turn = take_turn(&projects, slot.clone().lock().await);
        drop(AssertUnwindSafe(turn).catch_unwind().await);
        let mut queue = slot.posts.queue();
        queue.is_attended = !queue.waiting.is_empty();
        if !queue.is_attended {
            return;
        }
    }
}

async fn take_turn(projects: &Projects, mut turn: Turn) {
    let slot = turn.slot.clone();
    let mut unstored = Batch::default();
    if let Some(library) = turn.as_mut().filter(|library| library.uncommitted().is_empty()) {
        slot.posts.queue().reader = Some(library.index().reader().clone());
        while unstored.plan_one(library, &slot.posts) {}
        if !unstored.new_cases.is_empty() {
            match append(projects, library, &slot.posts, &mut unstored).await {
                Ok(()) if unstored.posts.is_empty() => return,
                Ok(()) => {}
                Err(error) => {
                    // The commit may have happened or not.
                    discard(turn.take());
                    return answer(unstored.posts, Err(error));
                }
            }
        }
    }

    let mut posts = unstored.posts;
    {
        let waiting = &mut slot.posts.queue().waiting;
        posts.extend(waiting.drain(..waiting.len().min(POSTS_PER_COMMIT)));
    }
    if posts.is_empty() {
        return;
    }
    let uploads = posts.iter_mut().map(|(post, _)| mem::take(&mut post.inputs)).collect();
    answer(posts, store_locked(&projects.db, turn, uploads, 0, &Rules::default()).await);
}

/// Commits `batch`, and the posts that follow it. What is left in `batch` was not stored.
async fn append(
    projects: &Projects,
    library: &mut Library,
    posts: &Posts,
    batch: &mut Batch,
) -> Result<(), Error> {
    let mut connection = projects.spare.take_or_acquire(&projects.db).await?;
    for commits_left in (0..COMMITS_PER_TURN).rev() {
        if batch.new_cases.is_empty() {
            break;
        }
        let mut next = Batch::default();
        let is_stored = commit_while_planning(
            &mut connection,
            library,
            batch,
            posts,
            (commits_left > 0).then_some(&mut next),
        )
        .await;
        if !matches!(is_stored, Ok(true)) {
            batch.posts.append(&mut next.posts);
            return is_stored.map(drop);
        }
        let stored = mem::replace(batch, next);
        answer(stored.posts, Ok(stored.reports));
    }
    projects.spare.keep(connection);
    Ok(())
}

/// Returns false if another change came first. Meanwhile, arriving posts are planned into `next`.
async fn commit_while_planning(
    connection: &mut PgConnection,
    library: &mut Library,
    batch: &Batch,
    posts: &Posts,
    mut next: Option<&mut Batch>,
) -> Result<bool, Error> {
    let change = library.change(Event::Uploaded);
    let mut commit = pin!(commit::write(connection, &change, &batch.new_cases));
    let is_stored = loop {
        // One post at a time, so that the commit's answers go out as soon as it is done.
        let plan_one = async {
            if !next.as_mut().is_some_and(|next| next.plan_one(library, posts)) {
                posts.arrived.notified().await;
            }
        };
        tokio::select! {
            biased;
            is_stored = &mut commit => break is_stored?,
            () = plan_one => {}
        }
    };
    if is_stored {
        library.confirm(&change);
    }
    Ok(is_stored)
}

/// Posts that are applied to the library.
#[derive(Default)]
struct Batch {
    posts: Vec<(Post, Reply)>,
    reports: Vec<Report>,
    new_cases: Vec<(Version, Placement)>,
}

impl Batch {
    /// Takes the next waiting post, unless it has to go the locked way, and says whether it did.
    fn plan_one(&mut self, library: &mut Library, posts: &Posts) -> bool {
        let fits = |(post, _): &mut (Post, Reply)| {
            self.posts.len() < POSTS_PER_COMMIT
                && post.fetches_left > 0
                && cpu::is_light(post.suspected.iter().map(Text::bytes).sum())
                && plan::known_cases(library, &post.inputs).is_empty()
        };
        let Some((mut post, reply)) = posts.queue().waiting.pop_front_if(fits) else {
            return false;
        };
        let (plan, draft) = plan::plan(library, post.inputs.clone(), &[]);
        let entrants: Vec<_> = plan.versions.iter().map(Version::entrant).collect();
        let register = &mut library.duplicates;
        let foreseen = register.foresee(&entrants);
        let missing: Vec<_> = foreseen
            .iter()
            .flat_map(|suspects| register.to_fetch(suspects, &post.suspected))
            .collect();
        if !missing.is_empty() {
            drop(reply.send(Ok(Answer::Fetch(post, library.project, missing))));
            return true;
        }
        for suspects in register.admit(&entrants) {
            register.judge(&suspects, &post.suspected);
        }
        let reader = library.index().reader();
        let reading = match (post.reading.take(), &plan.versions[..]) {
            (Some((used, reading)), [_]) if Arc::ptr_eq(&used, reader) => reading,
            _ => reader.read(&plan.versions, |version| &version.case.text),
        };
        let placements = library.place_read(&plan.versions, reading);
        self.new_cases.extend(plan.versions.into_iter().zip(placements));
        self.reports.push(draft.finish(library));
        self.posts.push((post, reply));
        true
    }
}

/// A client that has left needs no answer.
fn answer(posts: Vec<(Post, Reply)>, reports: Result<Vec<Report>, Error>) {
    let replies = posts.into_iter().map(|(_, reply)| reply);
    match reports {
        Ok(reports) => {
            replies
                .zip(reports)
                .for_each(|(reply, report)| drop(reply.send(Ok(Answer::Stored(report)))));
        }
        Err(error) => replies.for_each(|reply| drop(reply.send(Err(error.clone())))),
    }
}
