//! Prints the promises in one of rustdoc's JSON files, one to a line. `tests/api/run` uses it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("give the path of a JSON file")?;
    for line in intercut_tests::api::listing(json.as_ref())? {
        println!("{line}");
    }
    Ok(())
}
