using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Dolmen.Tests
{
    // A line for each thing that a program or a saved scene can rely on.
    internal static class Surface
    {
        private const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static
            | BindingFlags.Public | BindingFlags.NonPublic;

        internal static IEnumerable<string> Of(Assembly assembly) => assembly.GetTypes()
            .Where(type => type.IsVisible || (type.IsSerializable && !type.Name.StartsWith('<')))
            .SelectMany(type => Lines(type).Select(line => $"{Name(type)} {line}"))
            .OrderBy(line => line, StringComparer.Ordinal);

        private static IEnumerable<string> Lines(Type type)
        {
            IEnumerable<string> saved = type.GetFields(Declared)
                .Where(field => field.IsDefined(typeof(SerializeField)) || (field.IsPublic && !type.IsVisible))
                .Select(field => $"saves {field.Name}: {Name(field.FieldType)}");
            if (!type.IsVisible)
            {
                return type.IsEnum ? Enumerable.Empty<string>() : saved;
            }
            string kind = type.IsValueType ? "value" : type.IsAbstract ? "abstract" : "class";
            return new[] { $"is {kind}: {Name(type.BaseType)}" }
                .Concat(
                    type.GetInterfaces().Where(_ => !type.IsEnum).Select(contract => $"implements {Name(contract)}"))
                .Concat(type.GetFields(Declared).Where(field => field.IsPublic && !field.IsSpecialName).Select(Line))
                .Concat(type.GetMembers(Declared).OfType<MethodBase>().Where(method => method.IsPublic).Select(Line))
                .Concat(saved);
        }

        // The table of the C interface has the values of the other constants, and knows which may rise.
        private static string Line(FieldInfo field) => field.DeclaringType.IsEnum
            ? $"{field.Name} = {field.GetRawConstantValue()}"
            : $"{(field.IsLiteral ? "const " : field.IsStatic ? "static " : "")}{(field.IsInitOnly ? "readonly " : "")}"
                + $"{field.Name}: {Name(field.FieldType)}";

        // Properties, events and operators are methods too.
        private static string Line(MethodBase method) => $"{(method.IsStatic ? "static " : "")}{method.Name}"
            + $"({string.Join(", ", method.GetParameters().Select(Line))})"
            + (method is MethodInfo info ? $": {Name(info.ReturnType)}" : "");

        private static string Line(ParameterInfo parameter)
        {
            string way =
                !parameter.ParameterType.IsByRef ? "" : parameter.IsOut ? "out " : parameter.IsIn ? "in " : "ref ";
            string type = Name(parameter.ParameterType).TrimEnd('&');
            return $"{way}{type} {parameter.Name}{(parameter.IsOptional ? "?" : "")}";
        }

        private static string Name(Type type) => type.ToString().Replace("System.", "").Replace("Dolmen.", "");
    }
}
