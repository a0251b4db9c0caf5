//! What a user's functions use of the interface.

use std::collections::BTreeSet;

use naga::{
    Block, Expression, Function, Handle, Module, Statement, TypeInner,
    valid::{FunctionInfo, ModuleInfo},
};

pub struct Usage {
    /// The names of the helpers that are called.
    pub helpers: BTreeSet<String>,
    pub reads_tangents: bool,
}

/// `is_users` tells the user's functions from the interface's.
pub fn usage(module: &Module, info: &ModuleInfo, is_users: impl Fn(Handle<Function>) -> bool) -> Usage {
    let mut called = BTreeSet::new();
    let users_functions: Vec<_> =
        module.functions.iter().map(|(handle, _)| handle).filter(|&handle| is_users(handle)).collect();
    for &function in &users_functions {
        collect_calls(&module.functions[function].body, &mut called);
    }
    let helpers = called.iter().filter(|&&function| !is_users(function));
    Usage {
        helpers: helpers.filter_map(|&helper| module.functions[helper].name.clone()).collect(),
        reads_tangents: users_functions
            .iter()
            .chain(&called)
            .any(|&function| reads_tangents(module, &module.functions[function], &info[function])),
    }
}

fn collect_calls(block: &Block, called: &mut BTreeSet<Handle<Function>>) {
    for statement in block {
        match statement {
            Statement::Call { function, .. } => _ = called.insert(*function),
            Statement::Block(inner) => collect_calls(inner, called),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                collect_calls(first, called);
                collect_calls(second, called);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    collect_calls(&case.body, called);
                }
            }
            _ => {}
        }
    }
}

/// Whether it takes the `tangents` of a struct, or of a pointer to one.
fn reads_tangents(module: &Module, function: &Function, info: &FunctionInfo) -> bool {
    function.expressions.iter().any(|(_, expression)| {
        let &Expression::AccessIndex { base, index } = expression else { return false };
        let ty = match info[base].ty.inner_with(&module.types) {
            TypeInner::Pointer { base, .. } => &module.types[*base].inner,
            value => value,
        };
        matches!(ty, TypeInner::Struct { members, .. } if members[index as usize].name.as_deref() == Some("tangents"))
    })
}
