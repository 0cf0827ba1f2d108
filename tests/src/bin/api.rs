//! Lists the public items in one of rustdoc's JSON files, one to a line. `tests/api/run` uses it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("give the path of a JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    // Which of these a type has is the compiler's own business.
    let is_internal =
        |line: &String| ["Freeze", "UnsafeUnpin", "StructuralPartialEq"].iter().any(|it| line.contains(it));
    api.items().map(ToString::to_string).filter(|line| !is_internal(line)).for_each(|line| println!("{line}"));
    Ok(())
}
