//! Names the shared library by its ABI version, and keeps it loaded while its threads live.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libsecond_look.1.dylib"),
        Ok("linux" | "freebsd") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libsecond_look.so.1,-z,nodelete"),
        _ => {}
    }
}
