//! A safe method for each function that keeps the header's conventions. The rest are written by hand.

use super::block;
use super::comments::documentation;
use super::names::{self, camel};
use crate::declarations::{Header, Item, Variable};
use std::collections::BTreeMap;

/// These fit the rules, but have managed state to look after, or must not throw.
const BY_HAND: [&str; 4] = ["_destroy", "_release", "dolmen_detach", "dolmen_world_step"];

pub fn classes(header: &Header) -> String {
    let mut classes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for function in &header.functions {
        let is_by_hand = function.name.ends_with("_init") || BY_HAND.iter().any(|end| function.name.ends_with(end));
        if let Some(method) = Method::plan(header, function).filter(|_| !is_by_hand) {
            classes.entry(names::method(function).0).or_default().push(method.write(header, function));
        }
    }
    let write = |(name, methods): (&String, &Vec<String>)| {
        let kind = if name == "Library" { "static unsafe partial class" } else { "readonly unsafe partial struct" };
        block(&format!("public {kind} {name}"), &methods.join("\n"))
    };
    classes.iter().map(write).collect::<Vec<_>>().join("\n")
}

/// The parts of a method, gathered argument by argument.
#[derive(Default)]
struct Method {
    has_receiver: bool,
    /// Each one's declaration and name.
    parameters: Vec<(String, String)>,
    /// Those with a default, which go last.
    optional: Vec<(String, String)>,
    before: String,
    pins: String,
    arguments: Vec<String>,
    after: String,
    /// Its type and expression.
    result: Option<(String, String)>,
    /// The type of the elements, if the function fills a list.
    list: Option<String>,
    /// The span that `count` measures.
    first_span: Option<String>,
    /// The type that the latest pointer points to, which is what a size or stride measures.
    pointee: String,
}

impl Method {
    fn plan(header: &Header, function: &Item) -> Option<Self> {
        let mut method = Method::default();
        let class = names::method(function).0;
        for (index, argument) in function.variables.iter().enumerate() {
            if argument.type_name == "char" && argument.is_const {
                method.add_text(&camel(&argument.name));
            } else if header.is_callback(&argument.type_name) || ["void", "char"].contains(&argument.type_name.as_str())
            {
                return None;
            } else if index == 0 && !argument.is_pointer && names::plain_type(&argument.type_name) == class {
                method.has_receiver = true;
                method.arguments.push("this".into());
            } else if argument.is_pointer {
                method.add_pointer(function, argument)?;
            } else {
                method.add_value(function, argument)?;
            }
        }
        function.returns_status.then_some(method)
    }

    fn add_value(&mut self, function: &Item, argument: &Variable) -> Option<()> {
        let (name, kind) = (camel(&argument.name), names::argument_type(function, argument));
        let passed = match argument.name.as_str() {
            "count" => format!("(uint){}.Length", self.first_span.as_ref()?),
            "byte_count" => "(uint)bytes.Length".into(),
            "capacity" => "(uint)results.Length".into(),
            "stride" | "size" | "out_size" | "element_size" => format!("(uint)sizeof({})", self.pointee),
            other if other.ends_with("_count") => return None,
            _ => {
                self.add_parameter(function, argument, &kind, "default");
                match kind.as_str() {
                    "bool" => format!("{name} ? 1u : 0u"),
                    _ if kind != names::plain_type(&argument.type_name) => format!("(uint){name}"),
                    _ => name,
                }
            }
        };
        self.arguments.push(passed);
        Some(())
    }

    fn add_pointer(&mut self, function: &Item, argument: &Variable) -> Option<()> {
        let has = |name: &str| function.variables.iter().any(|other| other.name == name);
        let (kind, raw) = (names::argument_type(function, argument), names::plain_type(&argument.type_name));
        let name = camel(argument.name.trim_start_matches("out_"));
        let is_plural = argument.name == "children" || (argument.name.ends_with('s') && argument.name != "mass");
        let is_batch = has("count") && !function.name.contains("_create") && !function.name.contains("_add_");
        self.pointee = raw.clone();
        match argument.name.as_str() {
            "out" if has("capacity") => {
                self.first_span = None;
                self.add_span("Span", &raw, "results");
                self.list = Some(raw);
            }
            "out" if is_batch => self.add_span("Span", &raw, "results"),
            "out_count" => self.add_result("int", "uint", "(int)result"),
            "out_total" => self.add_output("int", "uint", "total", "(int)totalOut"),
            _ if argument.name == "out"
                || function.variables.iter().filter(is_output).map(|only| &only.name).eq([&argument.name]) =>
            {
                self.add_result(&kind, &raw, &convert("result", &kind, &raw));
            }
            "bytes" if has("byte_count") => {
                self.first_span = None;
                self.add_span("ReadOnlySpan", &raw, &name);
            }
            _ if is_plural && argument.is_const && has("count") => self.add_span("ReadOnlySpan", &raw, &name),
            _ if is_plural && has("x_count") => return None,
            _ if !argument.is_const => {
                self.add_output(&kind, &raw, &name, &convert(&format!("{name}Out"), &kind, &raw))
            }
            _ if function.may_be_null(&argument.name) => {
                self.add_parameter(function, argument, &format!("{raw}?"), "null");
                self.before += &format!("{raw} {name}In = {name}.GetValueOrDefault();\n");
                self.arguments.push(format!("{name}.HasValue ? &{name}In : null"));
            }
            _ => {
                self.parameters.push((format!("in {raw} {name}"), name.clone()));
                self.pin(&raw, &name, &format!("&{name}"));
            }
        }
        Some(())
    }

    /// A setter's null means something, so it has to be written out.
    fn add_parameter(&mut self, function: &Item, argument: &Variable, kind: &str, default: &str) {
        let name = camel(&argument.name);
        if function.may_be_null(&argument.name) && !function.name.contains("_set_") {
            self.optional.push((format!("{kind} {name} = {default}"), name));
        } else {
            self.parameters.push((format!("{kind} {name}"), name));
        }
    }

    fn add_text(&mut self, name: &str) {
        self.parameters.push((format!("string {name}"), name.into()));
        self.pin("byte", name, &format!("Native.WriteText({name})"));
    }

    fn add_span(&mut self, span: &str, element: &str, name: &str) {
        self.parameters.push((format!("{span}<{element}> {name}"), name.into()));
        match &self.first_span {
            Some(first) => {
                self.before += &format!("Native.CheckLength({name}.Length, {first}.Length, nameof({name}));\n")
            }
            None => self.first_span = Some(name.into()),
        }
        self.pin(element, name, &if span == "Span" { name.into() } else { format!("Native.Pinnable({name})") });
    }

    fn pin(&mut self, kind: &str, name: &str, source: &str) {
        self.pins += &format!("fixed ({kind}* {name}Pinned = {source})\n");
        self.arguments.push(format!("{name}Pinned"));
    }

    fn add_result(&mut self, kind: &str, raw: &str, value: &str) {
        self.before += &format!("{raw} result = default;\n");
        self.arguments.push("&result".into());
        self.result = Some((kind.into(), value.into()));
    }

    fn add_output(&mut self, kind: &str, raw: &str, name: &str, value: &str) {
        self.parameters.push((format!("out {kind} {name}"), name.into()));
        self.before += &format!("{raw} {name}Out = default;\n");
        self.arguments.push(format!("&{name}Out"));
        self.after += &format!("{name} = {value};\n");
    }

    fn write(&self, header: &Header, function: &Item) -> String {
        let name = names::method(function).1;
        let access = if self.has_receiver { "public" } else { "public static" };
        let parameters = || self.parameters.iter().chain(&self.optional);
        let declared: Vec<&str> = parameters().map(|parameter| parameter.0.as_str()).collect();
        let out = if parameters().any(|parameter| parameter.1 == "results") { "`results`" } else { "the return value" };
        let (kind, last) = match &self.result {
            Some((kind, value)) => (kind.as_str(), format!("return {value};")),
            None => ("void", String::new()),
        };
        let indent = if self.pins.is_empty() { "" } else { "    " };
        let call = format!("{indent}Native.Check(Native.{}({}));", function.name, self.arguments.join(", "));
        let doc = documentation(header, &function.comment, camel, out);
        let method = block(
            &format!("{doc}{access} {kind} {name}({})", declared.join(", ")),
            &format!("{}{}{call}\n{}{last}", self.before, self.pins, self.after),
        );
        // A list that is taken cannot be asked for a second time.
        let Some(element) = self.list.as_ref().filter(|_| !function.name.contains("_take_")) else { return method };

        let (span, buffer) = (format!("Span<{element}> results"), format!("ref {element}[] buffer"));
        let declared = declared.join(", ").replace(&span, &buffer).replace(", out int total", "");
        let passed = parameters().map(|(declaration, name)| match name.as_str() {
            "results" => "buffer".to_string(),
            _ if declaration.starts_with("out ") => format!("out {name}"),
            other => other.into(),
        });
        let fill = format!("do count = {name}({});", passed.collect::<Vec<_>>().join(", "));
        let doc = "/// <summary>As the overload with a span, but gives the whole list. It replaces a buffer that is null or too\n\
                   /// small, so keep the buffer for the next call.</summary>\n";
        let growing = block(
            &format!("{doc}{access} Span<{element}> {name}({declared})"),
            &format!(
                "int count, total;\n{fill}\nwhile (Native.Grow(ref buffer, total));\nreturn buffer.AsSpan(0, count);"
            ),
        );
        format!("{method}\n{growing}")
    }
}

fn is_output(argument: &&Variable) -> bool {
    argument.is_pointer && !argument.is_const
}

fn convert(value: &str, kind: &str, raw: &str) -> String {
    match kind {
        "bool" => format!("{value} != 0"),
        _ if kind != raw => format!("({kind}){value}"),
        _ => value.into(),
    }
}
