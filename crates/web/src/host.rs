//! What the engine asks of the worker that runs it.

use std::sync::{Arc, Once};

use fewest_engine::Settings;
use fewest_space::{Event, Observer, StopToken};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = fewestHost)]
extern "C" {
    fn report(progress: &str);
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    fn panicked(message: &str);
}

/// A panic and a lack of memory both end in a trap, and this tells them apart.
pub(crate) fn report_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string()))));
}

/// Has the host hear of progress, and say when to stop.
pub(crate) fn attend(settings: &mut Settings) {
    settings.stop = Some(StopToken::asking(is_stopped));
    settings.observer = Some(Arc::new(Reporter));
}

struct Reporter;

impl Observer for Reporter {
    fn notify(&self, event: Event<'_>) {
        let progress = match event {
            Event::Planned(_) | Event::OutOfReach => return,
            Event::Warning(text) | Event::Hint(text) => json!({ "stage": "hint", "text": text }),
            Event::Layer { depth, states, .. } | Event::OnDisk { depth, states, .. } => {
                json!({ "stage": "layer", "depth": depth, "states": states })
            }
            Event::Iteration { threshold, nodes, .. } => {
                json!({ "stage": "iteration", "lower": threshold, "nodes": nodes })
            }
            Event::Bounds { lower, upper } => json!({ "stage": "bounds", "lower": lower, "upper": upper }),
            Event::Building { table, done, total } => {
                json!({ "stage": "building", "table": table, "done": done, "total": total })
            }
        };
        report(&progress.to_string());
    }
}
