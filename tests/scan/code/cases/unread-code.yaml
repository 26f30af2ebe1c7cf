- name: a script that cannot be parsed
  files:
    a.js: |
      ))) class { => => fetch ]]] ((( `${ {{{ "https://a.example" ]] ))) class { => => ]]] (((
      ))) class { => => fetch ]]] ((( ${ {{{ "https://b.example" ]] ))) class { => => ]]] (((
      ))) class { => => fetch ]]] ((( ${ {{{ "https://c.example" ]] ))) class { => => ]]] (((
  rules: [unread-code]
