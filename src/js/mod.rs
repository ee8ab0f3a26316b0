//! JavaScript, read without running it: what a module says of its plugin, and the values of `!!js`.

mod constant;
mod data;
mod expression;
mod facts;
mod host;
mod library;
mod machine;
mod modules;
mod ops;
mod regex;
mod schema;
mod settle;
mod syntax;
mod term;
mod texts;

pub use constant::literal_constants;
pub use data::{Data, Types, Unknown};
pub use expression::{acts, evaluate, evaluate_config};
pub use facts::{
    Condition, Detail, Effects, Exported, Fact, Facts, Failure, FailureKind, Import, Loading, ModuleFacts,
    PackageFacts, Place, Plugin, Registration, Registry, StatedFacts, Throw,
};
pub use host::{Dependency, Evaluation, Host, LoaderRow, Step, Thrown, Variable};
pub use modules::{Modules, Package, Packages, ShippedPackage, World, is_code, package_name, read_shipped};
pub use schema::{Invalid, Kind, Schema, Validation, Verdict, differ_in_place, validate};
pub use term::{Given, Term};
