package protocol

// InitializeParams open a session.
type InitializeParams struct {
	Capabilities ClientCapabilities `json:"capabilities"`
}

// ClientCapabilities say what the editor understands.
type ClientCapabilities struct {
	Workspace struct {
		DidChangeWatchedFiles struct {
			DynamicRegistration bool `json:"dynamicRegistration"`
		} `json:"didChangeWatchedFiles"`
	} `json:"workspace"`
	TextDocument struct {
		CodeAction struct {
			ResolveSupport struct {
				Properties []string `json:"properties"`
			} `json:"resolveSupport"`
		} `json:"codeAction"`
		Hover struct {
			ContentFormat []MarkupKind `json:"contentFormat"`
		} `json:"hover"`
	} `json:"textDocument"`
}

// InitializeResult describes the server.
type InitializeResult struct {
	Capabilities ServerCapabilities `json:"capabilities"`
	ServerInfo   ServerInfo         `json:"serverInfo"`
}

// ServerInfo names the server.
type ServerInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// ServerCapabilities say what the server offers.
type ServerCapabilities struct {
	TextDocumentSync       TextDocumentSyncOptions `json:"textDocumentSync"`
	HoverProvider          bool                    `json:"hoverProvider"`
	CodeActionProvider     CodeActionOptions       `json:"codeActionProvider"`
	ExecuteCommandProvider ExecuteCommandOptions   `json:"executeCommandProvider"`
}

// A TextDocumentSyncKind says how changes are sent.
type TextDocumentSyncKind int

// Incremental asks for changes as ranges.
const Incremental TextDocumentSyncKind = 2

// TextDocumentSyncOptions say which events of a document are wanted.
type TextDocumentSyncOptions struct {
	OpenClose bool                 `json:"openClose"`
	Change    TextDocumentSyncKind `json:"change"`
	Save      bool                 `json:"save"`
}

// CodeActionOptions describe the server's actions.
type CodeActionOptions struct {
	CodeActionKinds []CodeActionKind `json:"codeActionKinds"`
	ResolveProvider bool             `json:"resolveProvider"`
}

// ExecuteCommandOptions list the server's commands.
type ExecuteCommandOptions struct {
	Commands []string `json:"commands"`
}

// RegistrationParams ask the editor for further events.
type RegistrationParams struct {
	Registrations []Registration `json:"registrations"`
}

// A Registration asks the editor to watch files.
type Registration struct {
	ID      string       `json:"id"`
	Method  string       `json:"method"`
	Options WatchOptions `json:"registerOptions"`
}

// WatchOptions list the files to watch.
type WatchOptions struct {
	Watchers []FileSystemWatcher `json:"watchers"`
}

// A FileSystemWatcher sees files made, changed and deleted.
type FileSystemWatcher struct {
	GlobPattern string `json:"globPattern"`
}
