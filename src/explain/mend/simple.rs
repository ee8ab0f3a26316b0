//! The one-step fixes that many rules share, ready to pass to `Diagnosis::fix`.

use super::Mender;
use crate::compose::{Place, RowId, Written};
use crate::yaml::Value;

pub fn removing(written: &Written) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let written = written.clone();
    move |mender| mender.remove(&written)
}

pub fn replacing(written: &Written, new: Value) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let written = written.clone();
    move |mender| mender.replace(&written, new.clone())
}

pub fn renaming(written: &Written, key: &str) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let (written, key) = (written.clone(), key.to_owned());
    move |mender| mender.rename(&written, &key)
}

pub fn switching(row: RowId, is_on: bool) -> impl Fn(&mut Mender) -> Option<()> {
    move |mender| mender.switch(row, is_on)
}

pub fn unlisting(bundle: &str) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let bundle = bundle.to_owned();
    move |mender| mender.unlist(&bundle)
}

/// Puts `#` before each line of a place.
pub fn commenting_out(place: &Place) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let (place, lines) = (place.clone(), place.line()..=place.end_line());
    move |mender| mender.edit_lines(&place, |at, text| lines.contains(&at).then(|| format!("# {text}")))
}
