package bodyreuse

import (
	"bytes"
	"io"
	"net/http"

	"rules/try"
)

func put(url string, body io.Reader) error {
	req, err := http.NewRequest(http.MethodPut, url, body)
	if err != nil {
		return err
	}
	_, err = http.DefaultClient.Do(req)
	return err
}

func readerOutside(url string, data []byte) error {
	body := bytes.NewReader(data)
	return try.Thrice(func() error { return put(url, body) }) // want `put is given the same reader again`
}

func requestOutside(url string, body io.Reader) (resp *http.Response, err error) {
	req, _ := http.NewRequest(http.MethodPut, url, body)
	for range 3 { // want `later attempts send an empty or partial body`
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		try.Pause()
	}
	return resp, err
}

func rebuilt(url string, data []byte) error {
	return try.Thrice(func() error { return put(url, bytes.NewReader(data)) })
}

func rewound(url string, body io.ReadSeeker) error {
	return try.Thrice(func() error {
		if _, err := body.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return put(url, body)
	})
}

func section(url string, file io.ReaderAt) error {
	return try.Thrice(func() error { return put(url, io.NewSectionReader(file, 0, 1<<20)) })
}

func bodyMadeAnew(url string, data []byte) (resp *http.Response, err error) {
	req, _ := http.NewRequest(http.MethodPut, url, bytes.NewReader(data))
	for range 3 {
		if req.Body, err = req.GetBody(); err != nil {
			break
		}
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		try.Pause()
	}
	return resp, err
}

func noBody(url string) error { return try.Thrice(func() error { return put(url, nil) }) }
