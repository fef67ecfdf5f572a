//! Keeps memory bounded under overload, and one project's load away from the others.
//!
//! Requests stand in lanes: a few for each project, and a few for each other resource as each
//! project's keys use it. A lane that is full gives a 429, and a service that is full a 503. No lane
//! can fill the service.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{
    RequestExt,
    extract::{RawPathParams, Request, State},
    middleware::Next,
    response::Response,
};
use foldhash::HashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{App, Problem, scope};
use crate::store::keys::Key;

const MAX_REQUESTS: usize = 2048;
const MAX_REQUESTS_IN_LANE: usize = 256;
/// How long a request waits for its turn, or for room for its body.
const PATIENCE: Duration = Duration::from_secs(30);
/// Room is counted in these. A body's first is free, since the number of requests bounds those.
const UNIT_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Read,
    /// Holds a connection to the database for long.
    Download,
    /// May take far more time and memory than its body suggests.
    Compute,
    /// Waits for the project's writer, and holds nothing meanwhile.
    Write,
}

impl Kind {
    fn of(method: &str, route: &str) -> Self {
        match (method, route.strip_prefix(scope::PROJECT)) {
            (_, Some("/exports/{content}" | "/backup")) => Self::Download,
            (_, Some("/cases/{case}/why")) => Self::Write,
            ("GET" | "HEAD", _) => Self::Read,
            (_, None | Some("/imports" | "/tokens" | "/matches")) => Self::Compute,
            (_, Some(_)) => Self::Write,
        }
    }

    /// A project's lanes together leave other projects connections and thread pools.
    const fn at_once(self) -> usize {
        match self {
            Self::Read | Self::Compute => 4,
            Self::Download => 2,
            Self::Write => MAX_REQUESTS_IN_LANE,
        }
    }
}

#[derive(Debug)]
struct Lane {
    places: Semaphore,
    turns: Arc<Semaphore>,
    room: Arc<Semaphore>,
}

#[derive(Debug)]
pub struct Admission {
    places: Semaphore,
    room: Arc<Semaphore>,
    lanes: Mutex<HashMap<(String, Kind), Arc<Lane>>>,
    /// In units. A body that is larger takes all of it.
    room_in_lane: usize,
}

impl Admission {
    /// Bodies of about `bytes` in all may be in memory at once, and a lane's may take up a third.
    pub fn new(bytes: usize) -> Self {
        let room_in_lane = (bytes / 3).div_ceil(UNIT_BYTES).max(1);
        let (places, room) =
            (Semaphore::new(MAX_REQUESTS), Semaphore::new(3 * room_in_lane).into());
        Self { places, room, lanes: Mutex::default(), room_in_lane }
    }

    /// Those under way and those that wait.
    pub fn requests(&self) -> usize {
        MAX_REQUESTS - self.places.available_permits()
    }

    fn lane(&self, name: String, kind: Kind) -> Arc<Lane> {
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        if lanes.len() > 2 * MAX_REQUESTS {
            lanes.retain(|_, lane| Arc::strong_count(lane) > 1);
        }
        let new = || {
            Arc::new(Lane {
                places: Semaphore::new(MAX_REQUESTS_IN_LANE),
                turns: Semaphore::new(kind.at_once()).into(),
                room: Semaphore::new(self.room_in_lane).into(),
            })
        };
        lanes.entry((name, kind)).or_insert_with(new).clone()
    }
}

/// An admitted request's claim to room for its body. The room is given back with the answer.
#[derive(Clone)]
pub(super) struct Ticket {
    app: App,
    lane: Arc<Lane>,
    taken: Arc<Mutex<Vec<OwnedSemaphorePermit>>>,
}

impl Ticket {
    /// Waits for the room that a body needs to grow from `held` bytes to `wanted`.
    pub async fn make_room(&self, held: usize, wanted: usize) -> Result<(), Problem> {
        let admission = &self.app.admission;
        let units = |bytes: usize| (bytes / UNIT_BYTES).min(admission.room_in_lane) as u32;
        let more = units(wanted).saturating_sub(units(held));
        if more > 0 {
            let in_lane = wait_for(&self.lane.room, more).await.ok_or_else(Problem::too_busy)?;
            let in_service =
                wait_for(&admission.room, more).await.ok_or_else(Problem::overloaded)?;
            self.taken.lock().unwrap_or_else(PoisonError::into_inner).extend([in_lane, in_service]);
        }
        Ok(())
    }
}

pub(super) async fn admit(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let names = request.extract_parts::<RawPathParams>().await;
    let route = scope::route(&request);
    let Some(resource) = route.strip_prefix("/v1/").and_then(|rest| rest.split('/').next()) else {
        return Ok(next.run(request).await);
    };
    let project = names.iter().flatten().find(|&(name, _)| name == "project");
    let caller = request.extensions().get::<Key>().map_or("", |key| &key.project);
    let name = project.map_or_else(|| format!("{caller}/{resource}"), |(_, name)| name.to_owned());
    let lane = app.admission.lane(name, Kind::of(request.method().as_str(), route));

    let _place = lane.places.try_acquire().map_err(|_| Problem::too_busy())?;
    let _entry = app.admission.places.try_acquire().map_err(|_| Problem::overloaded())?;
    let _turn = wait_for(&lane.turns, 1).await.ok_or_else(Problem::too_busy)?;
    let ticket = Ticket { app: app.clone(), lane: lane.clone(), taken: Arc::default() };
    request.extensions_mut().insert(ticket.clone());
    Ok(next.run(request).await)
}

async fn wait_for(supply: &Arc<Semaphore>, count: u32) -> Option<OwnedSemaphorePermit> {
    tokio::time::timeout(PATIENCE, supply.clone().acquire_many_owned(count)).await.ok()?.ok()
}
