version: 1
selects:
  - turn this PDF into PNG images
  - make a thumbnail of the first page
ignores:
  - which columns does this CSV have
runs:
  - name: writes one image a page
    script: scripts/convert.py
    args: [blank.pdf]
    files:
      blank.pdf: |
        %PDF-1.4
        1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
        2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
        3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 72 72]>> endobj
        trailer <</Root 1 0 R>>
    stdout: blank-images/page-1.png
  - name: names a missing file
    script: scripts/convert.py
    args: [absent.pdf]
    exit: 1
    stderr: no file at absent.pdf
