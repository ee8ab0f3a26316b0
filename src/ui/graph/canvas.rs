//! The drawing itself: pan, zoom, and clicks on its nodes.

use dsh_whatif::compose::LayerId;
use leptos::prelude::*;
use leptos::{ev, html};
use web_sys::Element;

use super::Graphing;
use crate::state::State;
use crate::tone::counted;
use crate::widgets::button;

/// The drawing is at `x` and `y` from the canvas's corner, `zoom` times its own size.
#[derive(Clone, Copy)]
struct Camera {
    x: f64,
    y: f64,
    zoom: f64,
}

impl Camera {
    /// Zooms such that the point of the canvas at `x` and `y` stays where it is.
    fn zoom_at(&mut self, x: f64, y: f64, factor: f64) {
        let factor = (self.zoom * factor).clamp(0.05, 3.0) / self.zoom;
        *self = Self { x: x - (x - self.x) * factor, y: y - (y - self.y) * factor, zoom: self.zoom * factor };
    }
}

pub fn canvas(graphing: Graphing) -> AnyView {
    let (selection, question) = (State::get().selection, graphing.question);
    let (frame, camera) = (NodeRef::<html::Div>::new(), RwSignal::new(Camera { x: 0.0, y: 0.0, zoom: 1.0 }));
    let (svg, size) = (graphing.part(|it| it.svg.clone()), graphing.part(|it| it.size));
    let (omitted, is_empty) = (graphing.part(|it| it.omitted), graphing.part(|it| it.is_empty));
    let room = move || {
        frame.get_untracked().map_or((0.0, 0.0), |it| (it.client_width().into(), it.client_height().into()))
    };
    let fit = move || {
        let ((width, height), (room_x, room_y)) = (size.get_untracked(), room());
        let (width, height) = (f64::from(width), f64::from(height));
        let zoom = (room_x / width).min(room_y / height).clamp(0.05, 1.1);
        camera.set(Camera { x: (room_x - width * zoom) / 2.0, y: (room_y - height * zoom) / 2.0, zoom });
    };
    Effect::new(move || {
        size.track();
        fit();
    });
    let resized = window_event_listener(ev::resize, move |_| fit());
    on_cleanup(move || resized.remove());
    let zoom = move |factor: f64| camera.write().zoom_at(room().0 / 2.0, room().1 / 2.0, factor);

    // Where the pointer last was while it is down, and how far it has come.
    let drag = StoredValue::new(None::<(i32, i32)>);
    let travel = StoredValue::new(0);
    let on_down = move |event: ev::PointerEvent| {
        drag.set_value(Some((event.client_x(), event.client_y())));
        travel.set_value(0);
    };
    let on_move = move |event: ev::PointerEvent| {
        let Some((x, y)) = drag.get_value().filter(|_| event.buttons() == 1) else { return };
        let (dx, dy) = (event.client_x() - x, event.client_y() - y);
        drag.set_value(Some((event.client_x(), event.client_y())));
        *travel.write_value() += dx.abs() + dy.abs();
        camera.update(|it| (it.x, it.y) = (it.x + f64::from(dx), it.y + f64::from(dy)));
    };
    let on_wheel = move |event: ev::WheelEvent| {
        event.prevent_default();
        let Some(corner) = frame.get().map(|it| it.get_bounding_client_rect()) else { return };
        let (x, y) = (f64::from(event.client_x()) - corner.x(), f64::from(event.client_y()) - corner.y());
        camera.write().zoom_at(x, y, (-event.delta_y().clamp(-100.0, 100.0) / 400.0).exp());
    };
    let on_key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => camera.write().x += 60.0,
            "ArrowRight" => camera.write().x -= 60.0,
            "ArrowUp" => camera.write().y += 60.0,
            "ArrowDown" => camera.write().y -= 60.0,
            _ => return,
        }
        event.prevent_default();
    };
    let on_click = move |event: ev::MouseEvent| {
        let Ok(Some(node)) = event_target::<Element>(&event).closest(".node") else { return };
        let name = node.get_attribute("data-name").unwrap_or_default();
        match node.get_attribute("data-kind").as_deref() {
            _ if travel.get_value() > 5 => {}
            Some("service") => selection.choose_service(&name),
            Some("layer") => {
                question.update(|it| (it.fold, it.layer) = (None, name.parse().ok().map(LayerId)))
            }
            Some("group") => {
                question.update(|it| (it.fold, it.scope) = (None, None));
                selection.choose_row(&name);
            }
            _ => selection.choose_row(&name),
        }
    };
    let transform = move || camera.with(|it| format!("translate({}px, {}px) scale({})", it.x, it.y, it.zoom));
    let note = move || match omitted.get() {
        _ if is_empty.get() => {
            "Nothing to draw. Clear the search and the filters, or mend the first problem above.".into()
        }
        0 => "Boxes are rows, pills are services.".into(),
        count => format!("{} more not drawn.", counted(count, "row")),
    };
    view! {
        <div class="canvas">
            <div
                class="frame"
                tabindex="0"
                aria-label="Graph: drag or use the arrow keys to pan"
                node_ref=frame
                on:pointerdown=on_down
                on:pointermove=on_move
                on:wheel=on_wheel
                on:keydown=on_key
                on:click=on_click
            >
                // The library escapes every name that it writes into the SVG.
                <div class="sheet" data-testid="graph" style:transform=transform inner_html=svg></div>
            </div>
            <span class="muted">{note}</span>
            <span class="zoom segments">
                {button("small", "−", move || zoom(0.7))}
                {button("small", "+", move || zoom(1.0 / 0.7))}
                {button("small", "Fit", fit)}
            </span>
        </div>
    }
    .into_any()
}
