//! The raw imports, which marshal nothing.

use super::{block, names};
use crate::declarations::{Header, Item, Variable};

/// iOS and the web link the library into the player.
const FILE_NAME: &str = r#"#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
private const string File = "__Internal";
#else
private const string File = "dolmen";
#endif
"#;

pub fn class(header: &Header) -> String {
    let mut members = vec![FILE_NAME.to_string()];
    for callback in &header.callbacks {
        let declaration = declaration(header, callback, &names::plain_type(&callback.name));
        members
            .push(format!("[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\ninternal delegate {declaration};\n"));
    }
    for function in &header.functions {
        let attribute = "[DllImport(File, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]";
        members
            .push(format!("{attribute}\ninternal static extern {};\n", declaration(header, function, &function.name)));
    }
    block("internal static unsafe partial class Native", &members.join("\n"))
}

fn declaration(header: &Header, item: &Item, name: &str) -> String {
    let argument = |argument: &Variable| format!("{} {}", raw_type(header, argument), names::camel(&argument.name));
    let arguments: Vec<String> = item.variables.iter().map(argument).collect();
    format!("{} {name}({})", raw_type(header, &item.result), arguments.join(", "))
}

pub fn raw_type(header: &Header, variable: &Variable) -> String {
    if header.is_callback(&variable.type_name) || (variable.is_pointer && variable.type_name == "void") {
        return "IntPtr".into();
    }
    names::plain_type(&variable.type_name) + if variable.is_pointer { "*" } else { "" }
}
