//! The C++ form of one function, worked out from the header's conventions. An argument that fits none is passed on.

use super::{CLASSES, Class, Kind, fill, short};
use crate::declarations::{Header, Item, Variable};

/// The arguments that are arrays, with or without `out_` before them.
const ARRAYS: [&str; 10] =
    ["points", "indices", "children", "bodies", "poses", "rays", "bytes", "heights", "materials", "bones"];

pub struct Method<'a> {
    pub class: Option<&'static Class>,
    header: &'a Header,
    function: &'a Item,
    name: &'a str,
    is_static: bool,
    /// Each declaration, and its default if it may have one.
    parameters: Vec<(String, Option<String>)>,
    statements: Vec<String>,
    arguments: Vec<String>,
    /// The type and expression of each value that it returns.
    results: Vec<(String, String)>,
    /// The last pointer argument, which is what a following count, size or stride describes.
    latest: Option<&'a Variable>,
}

impl<'a> Method<'a> {
    pub fn new(header: &'a Header, function: &'a Item) -> Self {
        let bare = function.name.trim_start_matches("dolmen_");
        let in_class = |class: &'static Class| {
            class.prefixes.iter().find_map(|prefix| Some((Some(class), bare.strip_prefix(prefix)?)))
        };
        let (class, name) = CLASSES.iter().find_map(in_class).unwrap_or((None, bare));
        let receiver = match class {
            Some(Class { kind: Kind::Owned(_), handle, .. }) => vec![(*handle, "handle_")],
            Some(class) => vec![("DolmenWorld", "world_"), (class.handle, "handle_")],
            None => Vec::new(),
        };
        let types = function.variables.iter().map(Variable::c_type).take(receiver.len());
        let is_static = receiver.is_empty() || !types.eq(receiver.iter().map(|part| part.0));
        let arguments: Vec<String> = receiver.iter().filter(|_| !is_static).map(|part| part.1.into()).collect();
        let others = &function.variables[arguments.len()..];
        let (parameters, statements, results) = Default::default();
        let mut method = Method {
            class,
            header,
            function,
            name,
            is_static,
            parameters,
            statements,
            arguments,
            results,
            latest: None,
        };
        for argument in others {
            let passed = match argument.is_pointer {
                false => method.add_value(argument),
                true if method.is_array(argument) => method.add_array(argument),
                true if argument.type_name == "void" || argument.type_name == "char" && argument.is_const => {
                    method.add_plain(argument)
                }
                true if argument.is_const => method.add_input(argument),
                true => method.add_output(argument),
            };
            method.arguments.push(passed);
            method.latest = Some(argument).filter(|_| argument.is_pointer).or(method.latest);
        }
        method
    }

    fn has(&self, name: &str) -> bool {
        self.function.variables.iter().any(|argument| argument.name == name)
    }

    /// The array whose length is the `count` of a batch.
    fn batch(&self) -> Option<&'static str> {
        ["bodies", "rays"].into_iter().find(|name| self.has(name))
    }

    fn is_array(&self, argument: &Variable) -> bool {
        ARRAYS.contains(&argument.name.trim_start_matches("out_"))
            || (argument.name == "out" && (self.has("capacity") || self.batch().is_some()))
    }

    /// Handles stay C's, so that they take any wrapper.
    fn type_of(&self, argument: &'a Variable) -> &'a str {
        if self.header.is_handle(&argument.type_name) { &argument.type_name } else { short(&argument.type_name) }
    }

    fn require(&mut self, failure: String, message: &str) {
        let message = format!("\"{}: {message}\"", self.function.name);
        self.statements.push(format!("if ({failure})\n        return detail::bad_length({message});"));
    }

    fn add_plain(&mut self, argument: &Variable) -> String {
        let Variable { name, .. } = argument;
        let has_default = name == "flags" || self.function.may_be_null(name);
        let declaration = argument.declaration(name);
        self.parameters.push((declaration, has_default.then(|| "{}".into())));
        name.clone()
    }

    fn add_value(&mut self, argument: &Variable) -> String {
        let Some(Variable { name: array, type_name, .. }) = self.latest else {
            return self.add_flag_or_plain(argument);
        };
        match argument.name.as_str() {
            "stride" | "index_size" => format!("{array}.stride()"),
            "out_size" | "element_size" => format!("sizeof({type_name})"),
            "capacity" => format!("detail::count({array}.size())"),
            "count" | "point_count" | "byte_count" => {
                self.require(format!("!detail::fits({array}.size())"), &format!("{array} is too long"));
                format!("detail::count({array}.size())")
            }
            "triangle_count" => {
                let failure = "indices.size() % 3 != 0 || !detail::fits(indices.size())";
                self.require(failure.into(), "expected three indices for each triangle");
                "detail::count(indices.size() / 3)".into()
            }
            _ => self.add_flag_or_plain(argument),
        }
    }

    fn add_flag_or_plain(&mut self, argument: &Variable) -> String {
        if !argument.name.starts_with("is_") {
            return self.add_plain(argument);
        }
        self.parameters.push((format!("bool {}", argument.name), None));
        format!("{} ? 1u : 0u", argument.name)
    }

    fn add_array(&mut self, argument: &'a Variable) -> String {
        let name = argument.name.as_str();
        let element = format!("{}{}", if argument.is_const { "const " } else { "" }, self.type_of(argument));
        let mut following = self.function.variables.iter().skip_while(|other| other.name != name).skip(1);
        let array = match following.next().map(|next| next.name.as_str()) {
            Some("index_size") => "Indices".into(),
            Some("stride") => format!("Strided<{element}>"),
            _ => format!("Span<{element}>"),
        };
        let is_optional = self.function.may_be_null(name);
        self.parameters.push((format!("{array} {name}"), is_optional.then(|| "{}".into())));
        let length = match name.trim_start_matches("out_") {
            "heights" => Some(("!=", "detail::area(x_count, z_count, 0)".into())),
            "materials" if self.has("indices") => Some(("!=", "indices.size() / 3".into())),
            "materials" => Some(("!=", "detail::area(x_count, z_count, 1)".into())),
            "out" if self.has("capacity") => None,
            "out" | "poses" => self.batch().map(|batch| ("<", format!("{batch}.size()"))),
            _ => None,
        };
        if let Some((comparison, length)) = length {
            let if_given = if is_optional { format!("!{name}.empty() && ") } else { String::new() };
            self.require(
                format!("{if_given}{name}.size() {comparison} {length}"),
                &format!("{name} has the wrong length"),
            );
        }
        format!("{name}.data()")
    }

    fn add_input(&mut self, argument: &'a Variable) -> String {
        let Variable { name, type_name, .. } = argument;
        // A setter's null or default means something, so it has to be written out.
        let default = (!self.name.starts_with("set_")).then(|| "{}".to_string());
        if self.function.may_be_null(name) {
            self.parameters.push((format!("const std::optional<{}> &{name}", short(type_name)), default));
            return format!("detail::pointer({name})");
        }
        let has_usable_defaults = ["DolmenWorldDef", "DolmenBodyDef"].contains(&type_name.as_str());
        self.parameters.push((format!("const {} &{name}", short(type_name)), default.filter(|_| has_usable_defaults)));
        format!("&{name}")
    }

    fn add_output(&mut self, argument: &'a Variable) -> String {
        let Variable { name, type_name, .. } = argument;
        self.statements.push(format!("{type_name} {name}{{}};"));
        let is_flag = name.starts_with("out_is_") || self.name.starts_with("is_") || self.name.ends_with("_any");
        let mut classes = CLASSES.iter().filter(|class| class.handle == type_name);
        let added = self.name.trim_start_matches("add_");
        let class = classes.clone().find(|class| class.name.eq_ignore_ascii_case(added)).or(classes.next());
        let result = match (name.as_str(), class) {
            ("out_count", _) => {
                let list = self.function.variables.iter().find(|other| other.name == "out").expect("a list has `out`");
                let list = format!("List<{}>", self.type_of(list));
                Some((list.clone(), format!("{list}(out.data(), out_count, out_total)")))
            }
            ("out_total", _) => None,
            (_, Some(Class { name: class, kind: Kind::Owned(_), .. })) => {
                Some((class.to_string(), format!("{class}({name})")))
            }
            (_, Some(Class { name: class, .. })) => {
                Some((class.to_string(), format!("{class}({}, {name})", self.arguments[0])))
            }
            _ if is_flag => Some(("bool".into(), format!("{name} != 0"))),
            _ => Some((short(type_name).into(), name.clone())),
        };
        self.results.extend(result);
        format!("&{name}")
    }

    fn result_type(&self) -> String {
        let types: Vec<&str> = self.results.iter().map(|result| result.0.as_str()).collect();
        match types[..] {
            _ if !self.function.returns_status => self.function.result.declaration(""),
            [] => "Status ".into(),
            [one] => format!("Result<{one}> "),
            _ => format!("Result<std::tuple<{}>> ", types.join(", ")),
        }
    }

    /// Only the last parameters can have their defaults.
    fn parameter_list(&self, with_defaults: bool) -> Vec<String> {
        let required = self.parameters.iter().rposition(|parameter| parameter.1.is_none()).map_or(0, |last| last + 1);
        let declare = |(index, (declaration, default)): (usize, &(String, Option<String>))| match default {
            Some(default) if with_defaults && index >= required => format!("{declaration} = {default}"),
            _ => declaration.clone(),
        };
        self.parameters.iter().enumerate().map(declare).collect()
    }

    fn qualifiers(&self) -> &str {
        if self.is_static { ") noexcept" } else { ") const noexcept" }
    }

    pub fn declaration(&self) -> String {
        let start = format!("    {}{}{}(", if self.is_static { "static " } else { "" }, self.result_type(), self.name);
        fill(&start, &self.parameter_list(true), &format!("{};", self.qualifiers()))
    }

    pub fn definition(&self) -> String {
        let scope = self.class.map_or(String::new(), |class| class.holder() + "::");
        let start = format!("inline {}{scope}{}(", self.result_type(), self.name);
        let mut text = fill(&start, &self.parameter_list(self.class.is_none()), &format!("{} {{", self.qualifiers()));
        text.extend(self.statements.iter().map(|statement| format!("    {statement}\n")));
        let values: Vec<&str> = self.results.iter().map(|result| result.1.as_str()).collect();
        let (start, end) = match values[..] {
            [] => ("return", String::new()),
            [one] => ("Status status =", format!("    return {{status, {one}}};\n")),
            _ => ("Status status =", format!("    return {{status, {{{}}}}};\n", values.join(", "))),
        };
        text + &fill(&format!("    {start} {}(", self.function.name), &self.arguments, ");") + &end + "}\n"
    }
}
