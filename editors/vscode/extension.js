const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const [command, ...args] = workspace.getConfiguration("millrace").get("command");
  client = new LanguageClient("millrace", "Millrace", { command, args }, { documentSelector: ["cql"] });
  return client.start();
};

exports.deactivate = () => client?.stop();
