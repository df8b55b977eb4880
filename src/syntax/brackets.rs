//! An outline from tokens and brackets alone: for Kotlin and JavaScript, and for Java before it is parsed.
//!
//! Where brackets do not tell, it errs towards data flowing on, so that it can decide whether a parse is needed.

use super::outline::{Branch, Outline, Step};
use super::tokens::{Code, Kind, Language};

/// How many tokens a declaration's type or `throws` list may take.
const LONGEST_TYPE: usize = 24;
const NOT_FUNCTIONS: &str = "if for while switch catch synchronized try return when with";

pub fn outline(code: &Code) -> Outline {
    let (mut outline, mut open) = (Outline::default(), Vec::<usize>::new());
    // Statements that nest without brackets would otherwise be searched once for each level.
    let mut statement_end = 0;
    for (index, token) in code.tokens.iter().enumerate() {
        while open
            .pop_if(|opener| code.tokens[*opener].partner <= index)
            .is_some()
        {}
        let group = open.last().map(|opener| &code.tokens[*opener]);
        let block_end = group.map_or(code.tokens.len(), |opener| opener.partner);
        let is_statement =
            group.is_none_or(|opener| opener.is("{")) || code.language == Language::Java;
        // A statement that is a branch by itself, or is among a switch's cases, may not be run.
        let is_optional = |start: usize| {
            let head = open
                .last()
                .and_then(|opener| code.tokens.get(opener.wrapping_sub(1)));
            code.is(start.wrapping_sub(1), ") else -> ? && ||")
                || head.is_some_and(|head| code.is(head.partner.wrapping_sub(1), "switch"))
        };
        if token.opens() {
            open.push(index);
        } else if token.is("= +=") && is_statement && index > 0 {
            let is_in_block = group.is_some_and(|opener| opener.is("{"));
            // In a block, a comma may be one between type arguments.
            let value =
                index + 1..code.end_of(index + 1, if is_in_block { "; =" } else { "; , =" });
            let name = target(code, index);
            let is_part =
                name == index - 1 && (code.is(name, "]") || code.is(name.wrapping_sub(1), "."));
            let target = if is_part { code.receiver(index) } else { name };
            let adds = token.is("+=") || is_part || is_optional(target);
            outline.steps.push(Step::Assign {
                target,
                value,
                adds,
                block_end,
            });
        } else if token.is("return") {
            let end = code.end_of(index + 1, "; return");
            outline.steps.push(Step::Return(index..end));
        } else if token.kind == Kind::Word && code.is(index + 1, "(") {
            let head = index + 2..code.tokens[index + 1].partner;
            if token.is("if") && index >= statement_end {
                let then = branch(code, head.end + 1);
                if !code.is(head.end + 1, "{") {
                    statement_end = then.range.end;
                }
                let next = then.range.end + usize::from(code.is(then.range.end, ";"));
                let otherwise = code.is(next, "else").then(|| branch(code, next + 1));
                let block_end = if is_optional(index) { next } else { block_end };
                outline.steps.push(Step::Test {
                    condition: head,
                    then,
                    otherwise,
                    block_end,
                });
            } else if token.is("for") {
                let joint = code
                    .level(head.clone())
                    .find(|index| code.is(*index, "in :"));
                outline.steps.extend(joint.map(|joint| Step::Assign {
                    target: joint - 1,
                    value: joint + 1..head.end,
                    adds: true,
                    block_end,
                }));
            } else if let Some(body) = body(code, index) {
                let mut end = code.after(body);
                if code.is(body, "=") {
                    end = code.end_of(body, "; fun");
                    outline.steps.push(Step::Return(body..end));
                }
                outline.add_function(
                    index,
                    token.text.to_owned(),
                    declaration_start(code, index)..end,
                );
            }
        }
    }
    outline
}

/// Where the modifiers and annotations before a function's name start, on its own line or on those above.
fn declaration_start(code: &Code, name: usize) -> usize {
    let (mut start, mut at) = (name, name);
    for _ in 0..LONGEST_TYPE * 2 {
        let Some(token) = at.checked_sub(1).map(|before| &code.tokens[before]) else {
            break;
        };
        if token.opens() || token.is("} = val var") {
            break;
        }
        at = token.partner.min(at - 1);
        if code.is(at, "fun") && start < name {
            break;
        } else if code.is(at, "@ fun") {
            start = at;
        }
    }
    start
}

/// The name before an `=`, or before its type in `val name: Type =`.
fn target(code: &Code, sign: usize) -> usize {
    let before = (sign.saturating_sub(LONGEST_TYPE)..sign).rev();
    before
        .take_while(|index| !code.is(*index, "; { } ="))
        .find(|index| code.is(*index, "val var let const"))
        .map_or(sign - 1, |keyword| keyword + 1)
}

fn branch(code: &Code, start: usize) -> Branch {
    let (end, statements) = if code.is(start, "{") {
        (code.after(start), start + 1..code.tokens[start].partner)
    } else {
        let end = code.end_of(start, "; else").max(start);
        (end, start..end)
    };
    let is_exit =
        |index: usize| code.is(index, "throw return break continue") && code.is(index - 1, "; { }");
    Branch {
        range: start..end,
        leaves: code.is(start, "throw return break continue")
            || code.level(statements).any(is_exit),
    }
}

/// The `{` or `=` that starts the body, if this name declares a function.
fn body(code: &Code, name: usize) -> Option<usize> {
    let before = name.wrapping_sub(1);
    let is_declared = if code.language == Language::Kotlin {
        code.is(before, "fun") || (code.is(before, ".") && code.is(name.wrapping_sub(3), "fun"))
    } else {
        !code.is(name, NOT_FUNCTIONS) && !code.is(before, "new . @")
    };
    let after = code.after(name + 1);
    let rest = code.level(after..code.tokens.len()).take(LONGEST_TYPE);
    rest.take_while(|index| {
        is_declared && code.is(after, "{ = : throws") && !code.is(*index, "; } )")
    })
    .find(|index| code.is(*index, "{ ="))
}
