//! The header and the C# declarations are generated from the source. After a change, run this with `UPDATE=1`.

use std::path::Path;
use std::{env, fs};

fn assert_current(path: &str, generated: &str) {
    if env::var_os("UPDATE").is_some() {
        fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
        fs::write(path, generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "{path} is out of date. Run this with UPDATE=1");
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap().write(&mut header);
    assert_current("include/intercut.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_current() {
    let modules = ["error", "handles", "scenes", "ledger", "stage", "frame", "presenter", "lists", "stream", "turns"];
    let builder =
        modules.iter().fold(csbindgen::Builder::new(), |it, name| it.input_extern_file(format!("src/{name}.rs")));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    builder
        .always_included_types([
            "IntercutAxes",
            "IntercutChangeKind",
            "IntercutDueKind",
            "IntercutLook",
            "IntercutStatus",
        ])
        .csharp_namespace("Intercut.Native")
        .csharp_class_name("Api")
        .csharp_class_accessibility("public")
        .csharp_dll_name("intercut")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .generate_csharp_file(&path)
        .unwrap();
    let generated = fs::read_to_string(path).unwrap();
    // csbindgen reads only a length that is written out.
    let length = intercut::commands::INTERCUT_COMMAND_BYTES.to_string();
    assert_current("csharp/Intercut/Native.g.cs", &generated.replace("commands[]", &format!("commands[{length}]")));
}
