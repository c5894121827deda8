//! Writes static libraries in GNU's format. The host's `ar` may be missing, or not know the target's objects.

const MAGIC: &[u8] = b"!<arch>\n";

fn member(name: &str, contents: &[u8]) -> Vec<u8> {
    let header = format!("{name:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, contents.len());
    [header.as_bytes(), contents, &b"\n"[..contents.len() % 2]].concat()
}

/// One object with a short name, and the index of the symbols that it defines.
pub fn of_one(name: &str, object: &[u8], symbols: &[String]) -> Vec<u8> {
    let index = |offset: usize| {
        let count = (symbols.len() as u32).to_be_bytes();
        let offsets = (offset as u32).to_be_bytes().repeat(symbols.len());
        member("/", &[&count, &offsets[..], symbols.join("\0").as_bytes(), b"\0"].concat())
    };
    [MAGIC, &index(MAGIC.len() + index(0).len()), &member(&format!("{name}/"), object)].concat()
}

/// Members with names of any length, for another tool to work on.
pub fn without_index(members: &[(String, &[u8])]) -> Vec<u8> {
    let (mut names, mut body) = (String::new(), Vec::new());
    for (name, contents) in members {
        body.extend(member(&format!("/{}", names.len()), contents));
        names += &format!("{name}/\n");
    }
    [MAGIC, &member("//", names.as_bytes()), &body].concat()
}
