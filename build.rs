fn main() {
    // The shaders are embedded, and cargo would not otherwise notice a new or changed one.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=scenes");
}
