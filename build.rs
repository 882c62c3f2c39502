//! Builds the small library that the Linux driver loads into applications.

const SOURCE: &str = "src/driver/atspi/hasten.c";

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        let library =
            std::path::Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets it")).join("hasten.so");
        let mut compiler =
            cc::Build::new().opt_level(2).debug(false).extra_warnings(false).get_compiler().to_command();
        let status =
            compiler.args(["-shared", "-U_FORTIFY_SOURCE", SOURCE, "-ldl", "-o"]).arg(library).status();
        assert!(status.expect("a C compiler is installed").success(), "{SOURCE} does not compile");
    }
}
