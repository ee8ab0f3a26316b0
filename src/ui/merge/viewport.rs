//! The stretch of a long list that is in sight. Only that is in the DOM, as each item there slows every frame.

use std::ops::Range;

use leptos::prelude::*;
use leptos::{ev, html};

/// The height of an item, in pixels.
const ITEM: i32 = 24;
/// How many items beyond each edge are drawn, so that scrolling shows no gap.
const MARGIN: usize = 8;

#[derive(Clone, Copy)]
pub struct Viewport {
    pub list: NodeRef<html::Ul>,
    count: Signal<usize>,
    sight: RwSignal<Range<usize>>,
}

impl Viewport {
    /// For a list of `count` items, which scrolls to the `selected` one whenever that changes.
    pub fn new(count: Signal<usize>, selected: Memo<Option<usize>>) -> Self {
        let viewport = Self { list: NodeRef::new(), count, sight: RwSignal::default() };
        viewport.list.on_load(move |_| viewport.measure());
        let resizing = window_event_listener(ev::resize, move |_| viewport.measure());
        on_cleanup(move || resizing.remove());
        Effect::new(move || {
            if let Some(at) = selected.get() {
                request_animation_frame(move || viewport.scroll_to(at));
            }
        });
        viewport
    }

    pub fn range(self) -> Range<usize> {
        let (sight, count) = (self.sight.get(), self.count.get());
        let start = sight.start.min(count.saturating_sub(sight.len()));
        start..sight.end.min(count)
    }

    /// The room that the items out of sight would take.
    pub fn style(self) -> String {
        let Range { start, end } = self.range();
        format!("--item: {ITEM}px; --above: {start}; --below: {}", self.count.get() - end)
    }

    pub fn measure(self) {
        let Some(list) = self.list.get_untracked() else { return };
        // The list is never taller than half the window, whatever happens around it.
        let height = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or_default() as i32 / 2;
        let [first, last] = [0, height].map(|offset| ((list.scroll_top() + offset) / ITEM).max(0) as usize);
        self.sight.set(first.saturating_sub(MARGIN)..last + MARGIN);
    }

    fn scroll_to(self, at: usize) {
        let Some(list) = self.list.try_get_untracked().flatten() else { return };
        let top = at as i32 * ITEM;
        list.set_scroll_top(list.scroll_top().max(top + ITEM - list.client_height()).min(top));
    }
}
