fn main() {
    // Macros embed these folders, but cannot tell Cargo about new files in them.
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-changed=src/dashboard/assets");
}
