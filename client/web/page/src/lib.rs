//! The reference client's window, for `main.ts` to put on a canvas.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use eframe::web_sys::HtmlCanvasElement;
use eframe::{App, CreationContext, egui};
use intercut_client::page::{self, Playing, Watching};
use intercut_net::{Invite, Options, Session};
use intercut_sim::Tick;
use intercut_sim::skirmish::Skirmish;
use intercut_web_link::{Link, Seat, now, options};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../page/frames.js")]
extern "C" {
    /// A frame's input has been acted on, so there may be something to send.
    fn drawn();
}

fn error(message: impl AsRef<str>) -> JsError {
    JsError::new(message.as_ref())
}

/// A match's title and its scenes.
#[wasm_bindgen]
pub struct Script(page::Script);

#[wasm_bindgen]
impl Script {
    /// Its map's name.
    #[wasm_bindgen(getter)]
    pub fn title(&self) -> String {
        self.0.title.clone()
    }

    /// The first is the one that it is written in, and is empty if it does not say.
    #[wasm_bindgen(getter)]
    pub fn languages(&self) -> Vec<String> {
        self.0.languages()
    }

    /// Asks for every file that it needs in a language. A file that has come may name more.
    #[wasm_bindgen(js_name = askForAssets)]
    pub fn ask_for_assets(&self, language: &str) {
        self.0.ask_for_assets(language);
    }
}

/// A link that will enter the match of an invite, or return to it.
#[wasm_bindgen]
pub fn join(invite: &str, name: &str, seat: Seat, spare: Option<String>) -> Result<Link, JsError> {
    let invite: Invite = invite.parse()?;
    Ok(Link::new(
        intercut_net::Link::join::<Skirmish>(&invite, options(name, seat, spare.as_deref())?)?,
        invite.relay(),
    ))
}

/// A match that has been entered. Nobody is told that this player is ready until its window is open.
#[wasm_bindgen]
pub struct Match {
    session: RefCell<Option<Session<Skirmish>>>,
    playing: RefCell<Option<Playing>>,
    clock: Option<fn() -> Duration>,
}

#[wasm_bindgen]
impl Match {
    /// It is there once the relay has let the link in.
    pub fn poll(link: &Link) -> Result<Option<Match>, JsError> {
        Ok(link.inner().poll_session()?.map(|session| Self::of(session, Some(now))))
    }

    /// A built-in map, with no relay.
    pub fn alone(mission: &str) -> Result<Match, JsError> {
        Ok(Self::of(Session::alone(page::mission(mission).map_err(error)?, Options::new())?, None))
    }

    fn of(session: Session<Skirmish>, clock: Option<fn() -> Duration>) -> Self {
        Self { session: Some(session).into(), playing: RefCell::default(), clock }
    }

    /// Call it before `open`.
    pub fn script(&self) -> Result<Script, JsError> {
        let session = self.session.borrow();
        page::Script::of(session.as_ref().ok_or_else(|| error("it is open"))?.setup()).map(Script).map_err(error)
    }

    /// Opens its window.
    pub async fn open(&self, canvas: HtmlCanvasElement) -> Result<(), JsValue> {
        let playing = Playing::new(self.session.take().ok_or_else(|| error("it is open"))?, self.clock);
        self.playing.replace(Some(playing.clone()));
        show(canvas, move |creation| Ok(playing.app(creation)?)).await
    }

    /// Shows and sounds the scenes in a language.
    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&self, script: &Script, language: &str) {
        if let Some(playing) = &*self.playing.borrow() {
            playing.set_language(&script.0, language);
        }
    }

    /// Runs the ticks that are due. It throws what has ended the match.
    pub fn step(&self) -> Result<(), JsError> {
        self.playing.borrow().as_ref().map_or(Ok(()), Playing::step).map_err(error)
    }

    /// Says goodbye.
    pub fn leave(&self) {
        self.session.take();
        if let Some(playing) = self.playing.take() {
            playing.leave();
        }
    }

    /// Says whether it was sent.
    pub fn chat(&self, text: &str) -> bool {
        self.playing.borrow().as_ref().is_some_and(|playing| playing.chat(text))
    }
}

/// A log in the replay viewer.
#[wasm_bindgen]
pub struct Replay(Rc<RefCell<Watching>>);

#[wasm_bindgen]
impl Replay {
    /// It throws if the file cannot be played.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, log: Vec<u8>) -> Result<Replay, JsError> {
        Ok(Self(Rc::new(Watching::open(name, log.into()).map_err(error)?.into())))
    }

    /// Its title and its scenes.
    pub fn script(&self) -> Result<Script, JsError> {
        page::Script::of(self.0.borrow().setup()).map(Script).map_err(error)
    }

    /// Opens its window. At a tick, it starts paused.
    pub async fn open(&self, canvas: HtmlCanvasElement, tick: Option<u32>) -> Result<(), JsValue> {
        let watching = self.0.clone();
        show(canvas, move |creation| watching.borrow_mut().app(creation, tick.map(Tick::new))).await
    }

    /// Shows and sounds the scenes in a language.
    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&self, script: &Script, language: &str) {
        self.0.borrow().set_language(&script.0, language);
    }

    /// The tick that is on the screen.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> u32 {
        self.0.borrow().tick().get()
    }

    /// Verifies for about this long, and gives the share that is done. With none, the verdict has been reported.
    pub fn verify(&self, milliseconds: u32) -> Result<Option<f32>, JsError> {
        self.0.borrow_mut().work(Duration::from_millis(milliseconds.into())).map_err(error)
    }
}

struct InPage<A>(A);

impl<A: App> App for InPage<A> {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        page::fit_to_screen(ui.ctx());
        self.0.ui(ui, frame);
        drawn();
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.0.clear_color(visuals)
    }
}

/// It draws by WebGPU where that has an adapter, and else by WebGL 2.
async fn show<A: App + 'static>(
    canvas: HtmlCanvasElement,
    make: impl FnOnce(&CreationContext<'_>) -> Result<A, String> + 'static,
) -> Result<(), JsValue> {
    let create: eframe::AppCreator<'_> = Box::new(|creation| Ok(Box::new(InPage(make(creation)?))));
    let runner = Box::leak(Box::new(eframe::WebRunner::new()));
    runner.start(canvas, eframe::WebOptions::default(), create).await
}
