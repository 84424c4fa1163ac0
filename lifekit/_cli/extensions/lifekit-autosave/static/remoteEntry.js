// A JupyterLab extension that makes frequent autosave safe. It mends two things.
//
// JupyterLab starts a save even while another is under way, as when Ctrl+S meets an autosave. The
// second finds the first one's file on disk, takes it for somebody else's, and asks "File Changed".
// So here a save waits for the one before it. That means replacing the notebook's `save`, since
// JupyterLab announces a save but offers no way to hold it back.
//
// After a save, JupyterLab waits ten times as long as that save took. That includes the time for
// which a dialog was open, so one dialog can stop autosave for many minutes. So here the usual
// interval starts again after every save.

(() => {
  function takeTurns(context, afterEach) {
    const save = context.save.bind(context);
    let current = Promise.resolve();
    let waiting = null;

    function start() {
      waiting = null;
      current = save().finally(afterEach);
      return current;
    }

    // One waiting save serves all who ask meanwhile, since it writes the notebook as it is then.
    context.save = () => {
      waiting ??= current.then(start, start);
      return waiting;
    };
  }

  // Only a change of the interval restarts the timers.
  function restartAutosave(documents) {
    const seconds = documents.autosaveInterval;
    documents.autosaveInterval = seconds + 1;
    documents.autosaveInterval = seconds;
  }

  function activate(app, documents) {
    // The timeout lets JupyterLab choose its long interval first.
    const afterEach = () => setTimeout(() => restartAutosave(documents));
    app.docRegistry.addWidgetExtension("Notebook", {
      // A second view of a notebook wraps its `save` again, which does no harm.
      createNew: (_panel, context) => takeTurns(context, afterEach),
    });
  }

  // The rest is the interface through which JupyterLab loads a prebuilt extension (a "module
  // federation container"). Writing it out spares the project a JavaScript build step.
  let sharedPackages;
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["lifekit-autosave"] = {
    init(scope) {
      sharedPackages = scope;
    },
    async get() {
      const [docmanager] = Object.values(sharedPackages["@jupyterlab/docmanager"]);
      const { IDocumentManager } = (await docmanager.get())();
      const id = "lifekit-autosave:plugin";
      return () => ({ id, autoStart: true, requires: [IDocumentManager], activate });
    },
  };
})();
