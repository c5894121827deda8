//! Calls every function of the header with each argument and field wrong in turn.
//!
//! The C program is generated from the header, so a new function joins without being listed. `fixture.h` supplies the
//! valid values that types and names do not imply.

mod call;

use crate::compiler::{build_and_run, c99, write_source};
use crate::declarations::Header;
use crate::{assert_no_faults, words};
use call::{Call, Expected, Trial};

#[test]
fn every_misuse_is_refused_by_name_and_changes_nothing() {
    let header = Header::read();
    let functions = header.functions.iter().filter(|function| function.returns_status);
    let calls: Vec<Call> = functions.map(|function| Call::new(&header, function)).collect();

    let definitions: String = calls.iter().map(Call::to_c).collect();
    let runs: String = calls.iter().map(|call| format!("    RUN({}, {});\n", call.name, call.trials.len())).collect();
    let source =
        write_source("misuse.c", &format!("#include \"trial.h\"\n\n{definitions}int main(void) {{\n{runs}}}\n"));
    let scratch = format!("-DSCRATCH_FILE={:?}", source.with_extension("recording"));
    let printed = build_and_run(c99().args(["-Itests/interface/misuse", &scratch]), &source);

    let mut outcomes = printed.lines();
    let mut faults = Vec::new();
    for call in &calls {
        let mut verdicts: Vec<_> =
            call.trials.iter().map(|trial| judge(&header, call, trial, outcomes.next().unwrap())).collect();
        // If the valid call fails, the others show nothing.
        if verdicts[0].is_some() {
            verdicts.truncate(1);
        }
        faults.extend(verdicts.into_iter().flatten());
    }
    println!("{} calls of {} functions", printed.lines().count(), calls.len());
    assert_no_faults(&faults);
}

/// Says what is wrong with the line that `trial.h` printed, if anything is.
fn judge(header: &Header, call: &Call, trial: &Trial, outcome: &str) -> Option<String> {
    let [_, status, has_changed, message] = outcome.splitn(4, '\t').collect::<Vec<_>>()[..] else {
        panic!("{outcome}")
    };
    let is_status = |name: &str| name == "DOLMEN_OK" || name.starts_with("DOLMEN_ERROR_");
    let [status, ..] = header.constants.iter().find(|[name, value, _]| is_status(name) && value == status).unwrap();
    let is_named = |name: &str| words(message).any(|word| word == name);

    let complaint = match trial.expected {
        Expected::Success if status == "DOLMEN_OK" => return None,
        Expected::Success if trial.change.is_empty() => {
            "the test could not infer valid arguments: give them in tests/interface/misuse/fixture.h".into()
        }
        Expected::Success if trial.names == ["world"] => "it should take this stand-in; see `add_stand_ins`".into(),
        Expected::Success => "its comment says that this may be null".into(),
        Expected::Refusal(statuses) if !statuses.iter().any(|name| *status == format!("DOLMEN_ERROR_{name}")) => {
            format!("expected one of {statuses:?} (where null is allowed, have the comment say \"may be null\")")
        }
        Expected::Refusal(_) if has_changed == "1" => "the world changed".into(),
        Expected::Refusal(_) if !is_named(call.name) || !trial.names.iter().any(|name| is_named(name)) => {
            format!("the message should name the function and one of {:?}", trial.names)
        }
        Expected::Refusal(_) => return None,
    };
    Some(format!("{} with {{ {} }} gave {status} \"{message}\": {complaint}", call.name, trial.change))
}
