//! The first screen: a drop zone, a paste box and examples.

use leptos::prelude::*;

use crate::examples::{EXAMPLES, Example};
use crate::open::{PasteBox, Pickers};
use crate::state::State;

#[component]
pub fn Start() -> impl IntoView {
    let state = State::get();
    let card = move |example: &'static Example| {
        let open = move |_| state.open(example.patches.iter().map(|text| (*text).into()));
        view! { <button class="card" on:click=open><b>{example.title}</b><span>{example.story}</span></button> }
    };
    view! {
        <main class="start">
            <h1>"dsh-whatif"</h1>
            <p class="lead">
                "You edited DeepSeek Harness’s YAML and nothing happened, or it no longer starts. See why, and mend it."
            </p>
            <div class="ways">
                <section class="drop-zone">
                    <h2>"Drop your DSH home here"</h2>
                    <p>
                        "It is " <code>"C:\\Users\\NAME\\.dsh"</code> " on Windows and " <code>"~/.dsh"</code>
                        " elsewhere, unless " <code>"DSH_HOME"</code> " is set."
                    </p>
                    <div class="actions">
                        <Pickers class="primary" folder_label="Choose a folder" files_label="Choose files" />
                    </div>
                    <p class="muted">"A zip or tar.gz of it works too, as does a profile, a bundle or one patch file."</p>
                </section>
                <section>
                    <h2>"Or paste what you have"</h2>
                    <PasteBox />
                </section>
            </div>
            <p class="muted privacy">
                "Your files stay in this browser. Plugin code is read and never run, and "
                <code>".credentials.yaml"</code> " is never opened."
            </p>
            <h2>"Or try an example"</h2>
            <div class="cards">{EXAMPLES.iter().map(card).collect_view()}</div>
            <p class="muted">
                "Looking for Rotifer’s WebAssembly modules? "
                {crate::widgets::button("link", "Run and rank Genes", move || state.selection.show_genes(true))}
            </p>
        </main>
    }
}
