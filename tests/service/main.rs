//! The service from outside, on a real PostgreSQL.

mod access;
mod cache;
mod cases;
mod changes;
mod clusters;
mod curation;
mod docs;
mod duplicates;
mod evaluations;
mod exports;
mod faults;
mod imports;
mod jobs;
mod keys;
mod matches;
mod operating;
mod orders;
mod overload;
mod private_postgres;
mod problems;
mod process;
mod projects;
mod reviews;
mod support;
mod uploads;
