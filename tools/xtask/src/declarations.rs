//! Reads `include/dolmen.h`. It understands only the plain C that the generator writes.
//!
//! The tests of the interface share this file with the generators, and each uses a part of it.
#![allow(dead_code)]

use crate::root;

/// An argument or field.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub name: String,
    /// Without `const` and `*`.
    pub type_name: String,
    pub is_pointer: bool,
    pub is_const: bool,
    /// The length, for a field that is an array.
    pub length: Option<usize>,
    pub comment: String,
}

/// A function with its arguments, or a struct with its fields.
#[derive(Debug, Default)]
pub struct Item {
    pub name: String,
    pub variables: Vec<Variable>,
    /// What a function or callback returns.
    pub result: Variable,
    pub returns_status: bool,
    pub comment: String,
}

#[derive(Debug, Default)]
pub struct Header {
    pub text: String,
    pub functions: Vec<Item>,
    pub structs: Vec<Item>,
    pub callbacks: Vec<Item>,
    /// Name, value and comment.
    pub constants: Vec<[String; 3]>,
}

impl Header {
    pub fn read() -> Self {
        Self::parse(std::fs::read_to_string(root().join("include/dolmen.h")).unwrap())
    }

    pub fn parse(text: String) -> Self {
        let mut header = Header::default();
        let (mut comment, mut code) = (String::new(), String::new());
        let mut open_struct: Option<Item> = None;
        for line in text.lines().map(str::trim) {
            if let Some(words) = line.strip_prefix("//") {
                comment += words;
                continue;
            }
            let is_declaration = !line.is_empty() && !line.starts_with('#') && !line.contains("extern \"C\"");
            if is_declaration {
                code += line;
                if !line.ends_with([';', '{']) {
                    continue;
                }
            }
            let (comment, code) = (std::mem::take(&mut comment), std::mem::take(&mut code));
            if let Some((name, value)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' ')) {
                header.constants.push([name.into(), value.into(), comment]);
            } else if code.starts_with("typedef struct") && code.ends_with('{') {
                open_struct = Some(Item { comment, ..Item::default() });
            } else if let Some(name) = code.strip_prefix("} ") {
                header.structs.push(Item { name: name.replace(';', ""), ..open_struct.take().unwrap() });
            } else if let Some(item) = &mut open_struct {
                item.variables.push(Variable::parse(&code, comment));
            } else if let Some((start, arguments)) = code.rsplit_once('(') {
                let arguments = arguments.trim_end_matches([')', ';']).split(',').filter(|text| *text != "void");
                let list = if start.starts_with("typedef") { &mut header.callbacks } else { &mut header.functions };
                let result = start.trim_start_matches("typedef ").split("DOLMEN_CALL").next().unwrap();
                list.push(Item {
                    name: words(start).last().unwrap().into(),
                    variables: arguments.map(|text| Variable::parse(text, String::new())).collect(),
                    result: Variable::parse(&format!("{result} result"), String::new()),
                    returns_status: start.starts_with("DolmenStatus "),
                    comment,
                });
            }
        }
        Header { text, ..header }
    }

    pub fn find_struct(&self, name: &str) -> Option<&Item> {
        self.structs.iter().find(|item| item.name == name)
    }

    pub fn is_handle(&self, type_name: &str) -> bool {
        self.find_struct(type_name).is_some_and(|item| matches!(&item.variables[..], [field] if field.name == "id"))
    }

    pub fn is_def(&self, type_name: &str) -> bool {
        self.find_struct(type_name).is_some_and(|item| item.variables[0].name == "struct_size")
    }

    pub fn is_callback(&self, type_name: &str) -> bool {
        self.callbacks.iter().any(|item| item.name == type_name)
    }
}

impl Item {
    /// Whether a sentence of the comment says "may be null" after the name, as in "`a` and `b` may be null".
    pub fn may_be_null(&self, name: &str) -> bool {
        let mut sentences = self.comment.split(". ").filter_map(|sentence| sentence.rsplit_once("may be null"));
        sentences.any(|(subject, _)| subject.contains(&format!("`{name}`")))
    }
}

impl Variable {
    /// Its type and then a name, as C writes them.
    pub fn declaration(&self, name: &str) -> String {
        format!("{}{}{name}", self.c_type(), if self.is_pointer { "" } else { " " })
    }

    /// As C writes it, without an array's length.
    pub fn c_type(&self) -> String {
        let [constant, pointer] =
            [(self.is_const, "const "), (self.is_pointer, " *")].map(|(is, text)| if is { text } else { "" });
        format!("{constant}{}{pointer}", self.type_name)
    }

    fn parse(text: &str, comment: String) -> Self {
        let (text, length) = text.split_once('[').map_or((text, None), |(text, rest)| (text, words(rest).next()));
        let names: Vec<&str> = words(text).filter(|word| *word != "const").collect();
        let [type_name, name] = names[..] else {
            panic!("the header declares `{text}`, which is not a type and a name")
        };
        Variable {
            name: name.into(),
            type_name: type_name.into(),
            is_pointer: text.contains('*'),
            is_const: words(text).any(|word| word == "const"),
            length: length.map(|length| length.parse().expect("give an array's length as a number")),
            comment,
        }
    }

    pub fn is_float(&self) -> bool {
        self.type_name == "float" || self.type_name == "double"
    }
}

/// The identifiers and numbers in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// `DolmenBodyDef` becomes `body_def`.
pub fn snake_case(type_name: &str) -> String {
    let spaced =
        type_name["Dolmen".len()..].chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter)]);
    spaced.flatten().skip(1).collect::<String>().to_lowercase()
}
