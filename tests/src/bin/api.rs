//! Lists the public items in one of rustdoc's JSON files, one to a line. `tests/api/run` uses it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("give the path of a JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    // Which of these a type has is the compiler's own business.
    let is_internal =
        |line: &String| ["Freeze", "UnsafeUnpin", "StructuralPartialEq"].iter().any(|it| line.contains(it));
    // A trait's methods are left out of its impls: the trait fixes them, however a derive or a hand spells them.
    let mut implementer = None;
    for line in api.items().map(ToString::to_string).filter(|line| !is_internal(line)) {
        if line.starts_with("impl") {
            let path = line.split_once(" for ").and_then(|(_, target)| target.split(['<', ' ']).next());
            implementer = path.map(|path| format!("pub fn {path}"));
        }
        let method = implementer.as_ref().and_then(|start| line.strip_prefix(start));
        if !method.is_some_and(|rest| rest.starts_with([':', '<'])) {
            println!("{line}");
        }
    }
    Ok(())
}
