//! Cost against correctness. The best Genes are at the top left.

use dsh_whatif::gene::desk::Place;
use leptos::prelude::*;

/// The drawing's edges, inside a view box of 400 by 240.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 384.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 196.0;

/// A Gene that passes nothing has no cost to show.
pub fn plot(places: &[Place], cases: usize) -> Option<AnyView> {
    let scored = places.iter().zip(1_usize..).filter(|(place, _)| place.passed > 0);
    let points: Vec<_> = scored
        .map(|(place, rank)| (place, rank, (place.fuel.max(1) as f64 / place.passed as f64).log10()))
        .collect();
    let powers = || points.iter().map(|point| point.2);
    let (least, most) =
        (powers().reduce(f64::min)?.floor().max(0.0), powers().reduce(f64::max)?.floor() + 1.0);
    let x = |power: f64| LEFT + (RIGHT - LEFT) * (power - least) / (most - least);
    let y = |passed: usize| BOTTOM - (BOTTOM - TOP) * passed as f64 / cases as f64;
    let column = |power: u32| {
        let label = format!("{}{}", 10_u32.pow(power % 3), ["", "k", "M", "G", "T", "P"][power as usize / 3]);
        let x = x(power.into());
        view! { <line x1=x x2=x y1=TOP y2=BOTTOM /><text x=x y=BOTTOM + 16.0>{label}</text> }
    };
    let row = |passed: usize| view! { <line x1=LEFT x2=RIGHT y1=y(passed) y2=y(passed) /><text x=LEFT - 18.0 y=y(passed) + 4.0>{passed}</text> };
    // Genes that would hide one another share a mark.
    let is_near = |a: &(&Place, usize, f64), b: &(&Place, usize, f64)| {
        a.0.passed == b.0.passed && x(b.2) - x(a.2) < 14.0
    };
    let point = |near: &[(&Place, usize, f64)]| {
        let ((place, first, power), (_, last, _)) = (near[0], near[near.len() - 1]);
        let (label, width) =
            if first == last { (first.to_string(), 10) } else { (format!("{first}–{last}"), 16) };
        let class = if place.passed == cases { "point good" } else { "point warn" };
        view! { <g class=class><ellipse cx=x(power) cy=y(place.passed) rx=width ry="10" /><text x=x(power) y=y(place.passed) + 4.0>{label}</text></g> }
    };
    let plot = view! {
        <svg class="plot" viewBox="0 0 400 240" role="img" aria-label="Cases passed against fuel, with each Gene by its rank" data-testid="plot">
            {(least as u32..=most as u32).map(column).collect_view()} {[0, cases / 2, cases].map(row)}
            <text x="216" y="232">"Fuel for each passed case"</text>
            <text transform="translate(10 106) rotate(-90)">"Cases passed"</text>
            {points.chunk_by(is_near).rev().map(point).collect_view()}
        </svg>
    };
    Some(plot.into_any())
}
