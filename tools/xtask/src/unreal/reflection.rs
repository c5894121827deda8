//! Stands in for the Unreal Header Tool: its commonest refusals, and the little of its output that the plugin uses.
//!
//! It reads only the layout of the plugin's own headers, where each macro has a line before its declaration.

/// The engine's types that Blueprints can hold, of those that the plugin uses.
const BLUEPRINT_TYPES: &str = "void bool int32 double FName FVector FRotator FTransform FCollisionProfileName \
    ECollisionChannel TArray TMap TObjectPtr TEnumAsByte AActor UPhysicalMaterial USceneComponent UStaticMesh \
    ERadialImpulseFalloff FPoseSnapshot UPhysicsAsset URadialForceComponent";
/// Properties that the plugin's components inherit, with names that it might be tempted to use.
const INHERITED: &str = "bVisible bHiddenInGame bIsActive bAutoActivate bReplicates Mobility DetailMode AttachParent \
    RelativeLocation RelativeRotation ComponentVelocity ComponentTags PhysicsVolume";

/// A class, struct, enum or delegate that the header tool would know.
#[derive(Default)]
struct Type {
    name: String,
    base: String,
    is_class: bool,
    /// From 1, or 0 if it has no `GENERATED_BODY`.
    body_line: usize,
    members: Vec<Member>,
}

struct Member {
    specifiers: String,
    declaration: String,
    is_private: bool,
}

fn identifiers(text: &str) -> Vec<&str> {
    let is_name = |word: &&str| word.starts_with(char::is_alphabetic) && !["const", "static"].contains(word);
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(is_name).collect()
}

impl Member {
    fn is_function(&self) -> bool {
        self.specifiers.starts_with("UFUNCTION")
    }

    /// The type's words and then the name: of itself first, and then of each parameter.
    fn variables(&self) -> Vec<Vec<&str>> {
        let end = if self.is_function() { ')' } else { '=' };
        let text = self.declaration.split(end).next().unwrap_or_default();
        text.split(|character| self.is_function() && "(,".contains(character))
            .map(|part| identifiers(part.split('=').next().unwrap_or_default()))
            .filter(|words| !words.is_empty())
            .collect()
    }

    fn name(&self) -> &str {
        self.variables().first().and_then(|words| words.last().copied()).unwrap_or_default()
    }
}

fn parse(header: &str) -> Vec<Type> {
    let lines: Vec<&str> = header.lines().map(str::trim).collect();
    let (mut types, mut is_private) = (Vec::<Type>::new(), false);
    for (index, line) in lines.iter().enumerate() {
        let rest = lines[index + 1..].join(" ");
        let next = rest.split([';', '{']).next().unwrap_or_default();
        let words: Vec<&str> = identifiers(next).into_iter().filter(|word| !word.ends_with("_API")).collect();
        match (line.split(['(', ':']).next().unwrap_or_default(), types.last_mut()) {
            (kind @ ("UCLASS" | "USTRUCT"), _) => {
                is_private = kind == "UCLASS";
                let base = words.get(3).copied().unwrap_or_default().into();
                types.push(Type { name: words[1].into(), base, is_class: is_private, ..Type::default() });
            }
            ("UENUM", _) => types.push(Type { name: words[2].into(), ..Type::default() }),
            (name, _) if name.starts_with("DECLARE_DYNAMIC") => {
                types.push(Type { name: identifiers(line)[1].into(), ..Type::default() });
            }
            (access @ ("public" | "protected" | "private"), _) => is_private = access == "private",
            ("GENERATED_BODY", Some(open)) => open.body_line = index + 1,
            ("UPROPERTY" | "UFUNCTION", Some(open)) => {
                let end = rest.find([';', '{']).map_or(rest.len(), |end| end + 1);
                open.members.push(Member { specifiers: line.to_string(), declaration: rest[..end].into(), is_private });
            }
            _ => {}
        }
    }
    types
}

/// The text of `NAME.generated.h`.
pub fn generate(name: &str, header: &str) -> String {
    let mut text = format!("#pragma once\n#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID FID_{name}\n");
    for Type { base, body_line, is_class, .. } in parse(header).into_iter().filter(|found| found.body_line > 0) {
        let body = format!("public: using Super = {base}; static UClass* StaticClass(); private:");
        text += &format!("#define FID_{name}_{body_line} {}\n", if is_class { &body } else { "" });
    }
    text
}

/// What the header tool, or the linker after it, would refuse. `headers` are names without `.h`, and their texts.
pub fn find_faults(headers: &[(String, String)], sources: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, text) in headers {
        if text.lines().rfind(|line| line.starts_with("#include")) != Some(&format!("#include \"{name}.generated.h\""))
        {
            faults.push(format!("{name}.h: the generated header must be the last include"));
        }
    }
    let types: Vec<Type> = headers.iter().flat_map(|(_, text)| parse(text)).collect();
    let is_listed = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    for owner in &types {
        if types.iter().filter(|other| other.name[1..] == owner.name[1..]).count() > 1 {
            faults.push(format!("{}: another type has the same name without its prefix", owner.name));
        }
        let family = std::iter::successors(Some(owner), |child| types.iter().find(|base| base.name == child.base));
        let properties: Vec<&str> = family
            .flat_map(|relative| &relative.members)
            .filter(|member| !member.is_function())
            .map(Member::name)
            .collect();
        for member in &owner.members {
            let (name, variables) = (member.name(), member.variables());
            let is_in_blueprints = member.specifiers.contains("Blueprint");
            let is_known =
                |word: &&str| is_listed(BLUEPRINT_TYPES, word) || types.iter().any(|known| known.name == *word);
            let has_known_types = variables.iter().all(|words| words[..words.len() - 1].iter().all(is_known));
            let shadows = |word: &&str| properties.contains(word) || is_listed(INHERITED, word);
            let is_plain = ["bool", "int32", "double", "FVector", "TObjectPtr", "TEnumAsByte"]
                .contains(&variables[0][0])
                || variables[0][0].starts_with('E');
            let is_defined = member.declaration.ends_with('{') || sources.contains(&format!("{}::{name}(", owner.name));
            let is_shown = is_in_blueprints || member.specifiers.contains("Edit");
            let rules = [
                (is_shown && !member.specifiers.contains("Category"), "needs a category"),
                (is_in_blueprints && !has_known_types, "has a type that Blueprints lack"),
                (is_in_blueprints && member.is_private && !member.is_function(), "is private"),
                (
                    variables[1..].iter().filter_map(|words| words.last()).any(shadows),
                    "has a parameter that shadows a property",
                ),
                (!member.is_function() && is_plain && !member.declaration.contains('='), "is not initialized"),
                (member.is_function() && member.declaration.contains("TObjectPtr"), "takes or returns a TObjectPtr"),
                (member.is_function() && !is_defined, "is not defined"),
                (owner.members.iter().filter(|other| other.name() == name).count() > 1, "is overloaded"),
            ];
            faults.extend(rules.iter().filter(|rule| rule.0).map(|rule| format!("{}::{name} {}", owner.name, rule.1)));
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    const SOUND: &str = r#"#include "A.generated.h"
        USTRUCT()
        struct X_API FOther {
            GENERATED_BODY()
        };
        UCLASS()
        class X_API UThing : public UObject {
            GENERATED_BODY()
        public:
            UPROPERTY(BlueprintReadOnly, Category = "X")
            double Size = 1.0;
            UFUNCTION(BlueprintCallable, Category="X")
            void Grow(const FOther& Amount,
                      AActor* Cause);
            UFUNCTION()
            void Rest() {}
        };"#;

    fn faults(header: &str) -> Vec<String> {
        super::find_faults(&[("A".into(), header.into())], "void UThing::Grow(")
    }

    #[test]
    fn each_rule_finds_its_fault() {
        assert_eq!(faults(SOUND), [""; 0]);
        for (sound, broken, fault) in [
            ("generated.h\"", "generated.h\"\n#include \"B.h\"", "last include"),
            ("FOther", "FThing", "same name"),
            (", Category = \"X\"", "", "category"),
            ("double", "uint32", "Blueprints lack"),
            ("public:", "", "private"),
            ("Cause", "Size", "shadows"),
            ("Cause", "bVisible", "shadows"),
            (" = 1.0", "", "initialized"),
            ("AActor*", "TObjectPtr<AActor>", "TObjectPtr"),
            ("Grow", "Shrink", "not defined"),
            ("Rest", "Grow", "overloaded"),
        ] {
            let found = faults(&SOUND.replace(sound, broken));
            assert!(!found.is_empty() && found.iter().all(|text| text.contains(fault)), "{fault}: {found:?}");
        }
    }
}
