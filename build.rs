fn main() {
    // `sqlx::migrate!` embeds the folder, but cannot tell Cargo about new files in it.
    println!("cargo::rerun-if-changed=migrations");
}
