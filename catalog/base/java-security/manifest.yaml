id: java-security
name: Java Security
version: 1.0.0
description: >
  Refuses new flaws in Java and Kotlin code and in its settings, templates, builds and Android manifests: injection from
  request data, weak cryptography, and protections switched off. Fifty rules of code quality are off until
  `.chock/security.json` switches them on. A person waives one finding with `chock: allow <rule>` in a comment on its
  line. Misses: data that travels through fields or other files, and versions that another file sets.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: In Java and Kotlin, keep request data out of paths, commands and queries, use strong cryptography, and leave protections on.
    files: ["(?i)*.java", "(?i)*.kt", "*.kts", "*.gradle", "(?i)*.properties", "(?i)*.yml", "(?i)*.yaml", "(?i)*.xml", "*.versions.toml",
      "(?i)*.html", "*.htm", "*.xhtml", "(?i)*.jsp", "*.jspf", "*.jspx", "*.tag", "*.jte", "*.ftl", "*.ftlh", "*.ftlx", "*.vm", "*.mustache",
      "*.hbs", "*.handlebars", "*.peb", "*.pebble", "*.twig", maven.config, jvm.config, .chock/security.json]
    params:
      check: java-security
      allowlist_pragma: 'chock:\s*allow\s'
      vulnerable:
        "org.apache.logging.log4j:log4j-core": ..2.3.2 2.4..2.12.4 2.13..2.17.1
        "org.springframework:spring-beans": &spring4shell 5.2..5.2.20 5.3..5.3.18
        "org.springframework:spring-webmvc": *spring4shell
        "org.springframework:spring-webflux": *spring4shell
        "org.springframework.cloud:spring-cloud-function-context": ..3.1.7 3.2..3.2.3
        "org.apache.commons:commons-text": 1.5..1.10
        "com.thoughtworks.xstream:xstream": ..1.4.18
        "org.yaml:snakeyaml": ..2.0
        "com.alibaba:fastjson": ..1.2.83
        "org.apache.struts:struts2-core": ..2.5.33 6..6.3.0.2
        "com.h2database:h2": ..2.1.210
        "org.apache.shiro:shiro-core": ..1.9.1
      # docs/analysers.md explains the notation.
      table:
        kinds:
          code: "*.java *.kt"
          java: "*.java"
          settings: "*.properties *.yml *.yaml"
          application: "application*.properties application*.yml application*.yaml bootstrap*.properties bootstrap*.yml bootstrap*.yaml"
          xml: "*.xml"
          maven: "pom.xml *.pom.xml *-pom.xml settings.xml"
          gradle: "*.gradle *.gradle.kts"
          versions: "*.versions.toml"
          options: "maven.config jvm.config gradle.properties"
          manifest: "androidmanifest.xml"
          html: "*.html *.htm *.xhtml"
          jsp: "*.jsp *.jspf *.jspx *.tag"
          jte: "*.jte"
          freemarker: "*.ftl *.ftlh *.ftlx"
          velocity: "*.vm"
          mustache: "*.mustache *.hbs *.handlebars"
          pebble: "*.peb *.pebble *.twig"
          tests: "*/test/* */tests/* */src/*Test/* */src/it/* */testFixtures/* *Test.java *Tests.java *IT.java *Test.kt *Tests.kt application*-test*"
          dev: "application*-dev.* application*-development.* application*-local.*"
          debug: "*/src/debug/*"

        names:
          request:
            like: request|req|httpRequest|servletRequest|httpServletRequest
            declared: ['$request_type $a', '$a : $request_type']
          request_type: {like: HttpServletRequest|ServletRequest|WebRequest|NativeWebRequest|MultipartHttpServletRequest}
          response:
            like: response|resp|res|httpResponse
            declared: ['HttpServletResponse|ServletResponse $a', '$a : HttpServletResponse|ServletResponse']
          writer: {declared: ['$a = ... getWriter ( )', '$a = * . writer ;']}
          scalar: {like: int|long|short|byte|double|float|boolean|Int|Integer|Long|Short|Byte|Double|Float|Boolean|BigDecimal|BigInteger|UUID|Date|LocalDate|LocalTime|LocalDateTime|OffsetDateTime|ZonedDateTime|YearMonth|Instant|Duration}
          allowlist:
            like: ~allowlist*|~whitelist*
            declared:
              - 'static final ... $a = $immutable . of|ofEntries|copyOf ('
              - 'final static ... $a = $immutable . of|ofEntries|copyOf ('
              - 'static final ... $a = Collections . unmodifiable*'
              - 'val $a = setOf|listOf|mapOf'
          immutable: {like: Set|List|Map|ImmutableSet|ImmutableList|ImmutableMap}
          constant:
            like: '%upper'
            declared: ['$a = "*" ;', 'final ... $a = "*" + "*"']
            unless: ['$a = (?!"*")', '$a = "*" + (?!"*")', '$a +=', 'String $a ,|)|:', '$a : String ,|)']
          sql: {text: '(?i)\b(select|insert into|update|delete from|merge into|from|where|and|or|order by|group by|values|set|like|limit|join|call|drop|create|alter|truncate)\b'}
          everything: {text: '^/\*\*$'}
          line_break: {like: '"*\r*"|"*\n*"|"*\R*"|"*\s*"|"*Cntrl*"|"[^*"|#''\?''*'}
          header: {like: headers|frameOptions|contentTypeOptions|httpStrictTransportSecurity|hsts|xssProtection}
          closeable: {like: FileInputStream|FileOutputStream|FileReader|FileWriter|RandomAccessFile|BufferedReader|BufferedWriter|Scanner|Socket|ServerSocket|ZipFile|JarFile}
          whole: {like: '#<9223372036854775807'}
          star: {text: '^\*$'}
          origin: {text: '^(https?://[^/?#%{$]+[/?#]|/[^/\\%{])'}
          path: {text: '^(/[^/\\]|\?)'}
          local_redirect: {text: '^redirect:(https?://[^/?#]+[/?#]|/?[\w.-]+[/?#]|/\?)'}
          file_type: {like: File|FileInputStream|FileOutputStream|FileReader|FileWriter|RandomAccessFile|FileSystemResource|PathResource|ClassPathResource|UrlResource}
          entry:
            like: entry|zipEntry|jarEntry|tarEntry
            declared: ['ZipEntry|JarEntry|ArchiveEntry|ZipArchiveEntry|TarArchiveEntry $a', '$a = * . getNextEntry|getNextJarEntry|getNextZipEntry|getNextTarEntry|nextEntry']
          session: {like: session|httpSession, declared: ['HttpSession $a', '$a : HttpSession']}
          logger: {like: log|logger|LOG|LOGGER|Log|Logger|Timber, declared: 'Logger|Log $a =|;|,|)'}
          level: {like: trace|debug|info|warn|warning|error|fatal|severe|fine|finer|finest|d|e|i|v|w}
          secret: {like: ~*password|~*passwd|~pwd|~*passphrase|~*secret|~*token|~*apikey|~*api_key|~*secretkey|~*secret_key|~*privatekey|~*private_key|~*signingkey|~*signing_key|~*accesskey|~*access_key|~*encryptionkey|~*encryption_key}
          personal: {like: ~*credentials|~ssn|~getssn|~cvv|~*creditcard|~*cardnumber}
          not_secret: {like: is*|has*|~*pagetoken|~*nexttoken|~*continuationtoken|~*cancellationtoken|~masked*|~redacted*|KEY_*|PARAM_*|HEADER_*|EXTRA_*|PREF_*|PROP*|ATTR*|FIELD_*|COL*|ARG_*|ERR*|MSG_*|ACTION_*|TYPE_*}
          literal_secret: {text: '^[^\s${<%*/][^\s{]{2,}$'}
          setting_name: {text: '^([a-z]+(\.[a-z_-]+){2,}|X-[A-Z][\w-]+|[A-Z]+(_[A-Z]+)+|(access|refresh|id|client|auth|api)_(token|secret|key))$'}
          password: {like: ~*password*|~*passwd*|~pwd|~pass|~*passphrase*}
          fast_digest: {like: '"MD2"|"MD4"|"MD5"|"SHA"|"SHA1"|"SHA-*"|"SHA256"|"SHA512"|"SHA3-*"'}
          digest: {declared: '$a = ... MessageDigest . getInstance ( $fast_digest'}
          unguessable: {like: ~*token|~*tokenbytes|~*secret*|~*password|~*passwd|~*nonce|~*salt|~*otp|~*otpcode|~iv|~pin|*Pin|~*sessionid|~*session_id|~*apikey|~*api_key|~*secretkey|~*csrf*|~*resetcode|~*verificationcode|~*authcode|~*activationcode|~*confirmationcode}
          weak_random:
            declared: ['Random|SplittableRandom $a', '$a = new? Random (']
            unless: '$a = new? SecureRandom'
          secure_random: {declared: ['SecureRandom $a', '$a = new? SecureRandom']}
          old_tls: {like: '"SSL"|"SSLv2"|"SSLv2Hello"|"SSLv3"|"TLSv1"|"TLSv1.0"|"TLSv1.1"'}
          fixed_bytes:
            declared: ['$a = "*" . getBytes|toByteArray', '$a = { #|-|(', '$a = new byte [ ] { #|-|(', '$a = byteArrayOf ( #', '$a = new byte [ # ]', '$a = ByteArray ( # )', 'final String $a = "*" ;']
            unless: ['nextBytes|read|readFully|readNBytes|get|~*random*|fill*|generate* ( $a', 'arraycopy ( _ , _ , $a', '$a [..] =']
          few_bits: {declared: '$a = #<2048 ;'}
          few_rounds: {declared: '$a = #<10000 ;'}
          decimal: {declared: 'BigDecimal|BigInteger $a =|;|,|)'}
          trace_writer: {declared: 'printStackTrace ( new? PrintWriter|PrintStream ( $a ,|)'}
          string: {declared: ['String $a =|;|,|)|:']}
          array: {declared: ['* [ ] $a =|;|,|)']}
          thread: {declared: ['Thread $a =|;|,|)', '$a = new Thread (']}
          shared_lock: {declared: 'String|Integer|Long|Boolean|Short|Byte|Character $a =|;'}
          type: {like: 'int|long|short|byte|char|double|float|boolean|$class'}
          class: {like: 'A*|B*|C*|D*|E*|F*|G*|H*|I*|J*|K*|L*|M*|N*|O*|P*|Q*|R*|S*|T*|U*|V*|W*|X*|Y*|Z*'}
          literal: {like: '"*"|#|true|false|null'}

        flows:
          request:
            sources:
              - '$request . ^ getParameter|getParameterValues|getParameterMap|getParameterNames|getHeader|getHeaders|getHeaderNames|getQueryString|getInputStream|getReader|getCookies|getPathInfo|getRequestURI|getRequestURL|getServletPath|getPart|getParts ('
              - '$request . ^ queryString|inputStream|requestURI|pathInfo (?!()'
              - '. ^ getOriginalFilename|getSubmittedFileName|originalFilename'
            parameters: '@ RequestParam|PathVariable|RequestHeader|RequestBody|RequestPart|CookieValue|ModelAttribute|MatrixVariable|QueryParam|PathParam|FormParam|HeaderParam|CookieParam|MatrixParam|QueryValue|RestQuery|RestPath|RestForm'
            safe_parameters: ['$scalar (?=*)', ': $scalar', 'Optional|List|Set < $scalar >', '$request_type|HttpServletResponse']
            fills: &fills ['$a . append|add|addAll|put|insert|push ( $XS', '$a . append (..) ... . append ( $XS']
            sanitizers:
              - &file_name 'FilenameUtils . getName|getBaseName|getExtension (..)'
              - '. getFileName (..)'
              - 'File (..) . getName|name'
              - '$scalar . parse*|valueOf|fromString (..)'
              - '(?!String) $class . valueOf (..)'
              - 'BigDecimal|BigInteger (..)'
              - '. toInt|toLong|toIntOrNull|toLongOrNull|toDouble|toBoolean|size|length|isEmpty|hashCode|equals|equalsIgnoreCase (..)'
              - '~sanitize*|~sanitise* (..)'
              - '$allowlist . get (..)'
              - '$allowlist [..]'
              - '$allowlist . getOrDefault ( _ , "*"|%upper )'
              - '$immutable . of (..) . get (..)'
              - 'switch|when (..)'
              # What a repository returns for a key is not the key.
              - '. findBy*|findAllBy*|findOne|getById|getReferenceById|existsBy*|countBy* (..)'
            checks:
              - '. matches|startsWith ('
              - 'isValid*|isAllowed*|isSafe* ('
              - '$allowlist . contains|containsKey ('
              - 'in $allowlist'
              - '$immutable . of (..) . contains|containsKey ('
              - '"*" . equals|equalsIgnoreCase ( * )'
              - '* . equals|equalsIgnoreCase ( "*" )'
            views: &views normalize toRealPath toAbsolutePath toPath toString getCanonicalPath getCanonicalFile canonicalPath getHost host
          archive:
            sources: '$entry . ^ getName|name'
            sanitizers: [*file_name, '. getFileName (..)', 'File (..) . getName|name', '~sanitize*|~sanitise* (..)']
            checks: ['. matches|startsWith (', 'isValid*|isSafe* (']
            views: *views
          trace:
            sources: ['getStackTrace|getStackTraceAsString|stackTraceToString (', '$trace_writer . toString']
          password:
            sources: '$password (?!=)'
          # A query's text that has something other than a constant joined into it.
          built:
            sources:
              - '$sql + (?!$constant) ^ %lower'
              - '$sql ... "*" + (?!$constant) ^ %lower'
              - '~*sql*|~*query*|~select* +|+= (?!$constant) ^ %lower'
              - '(?!$constant) %lower + ^ "*" (?<=$sql)'
              - 'format ( ^ $sql ... , (?!$constant) %lower'
              - '^ $sql . formatted|format|concat ( (?!$constant) %lower'
              - '$sql ) . append ( (?!$constant) ^ %lower'
            fills: *fills
            sanitizers: ['. prepareStatement|prepareCall|createQuery|createNativeQuery|executeQuery|query|queryForObject|queryForList (..)']

        packs:
          - id: java
            rules:
              - id: java-unsafe-deserialization
                message: "The input picks which classes are built. Name the allowed types, as with @JsonSubTypes or XStream's allowTypes (CWE-502)."
                find:
                  - code: ['. enableDefaultTyping|activateDefaultTyping|activateDefaultTypingAsProperty|enableDefaultTypingAsProperty (', 'addPermission ( ... AnyTypePermission', 'setAutoTypeSupport ( true']
                  - {code: 'XStream (', unless: {file: 'allowTypes|allowTypesByWildcard|allowTypesByRegExp|allowTypeHierarchy|addPermission|setupDefaultSecurity ('}}
              - id: java-deserialization-request-stream
                message: "Java serialization runs code that the sender picks. Take JSON, bound to one known type (CWE-502)."
                find: {from: request, code: ['ObjectInputStream ( $X', 'SerializationUtils . deserialize ( $X']}
              - id: java-jwt-unverified-parse
                message: "Anyone can forge a token whose signature is not checked. Verify it with a key, as parseSignedClaims does (CWE-347)."
                find:
                  - code: ['. parseClaimsJwt|parsePlaintextJwt|parseUnsecuredClaims|parseUnsecuredContent (', 'Jwts . parser|parserBuilder ... . unsecured (', 'Algorithm . none (', 'SignatureAlgorithm . NONE', 'SIG . NONE', 'PlainJWT . parse', '. setSkipSignatureVerification (']
                  - {code: ['JWT . decode (', '. decodeJwt (', 'SignedJWT|JWTParser . parse ('], unless: {file: 'verify|process ('}}
              - id: java-path-traversal-request-data
                message: "Request data picks this file. Keep only its file name, or normalize the path and test that it starts with the base folder (CWE-22)."
                find:
                  from: request
                  code: ['$file_type ( $XS', 'Paths . get ( $XS', 'Path . of ( $XS', 'Files . * ( $X', 'Files . copy|move ( _ , $X', '. transferTo|getResourceAsStream ( $X']
                  safe: '. getInputStream|inputStream (..)'
                  unless: {inside: ['Paths|Path . get|of (..) . getFileName|fileName', 'File (..) . getName|name']}
              - id: java-command-injection
                message: "Request data reaches a process. Pick the command from a fixed list, and check each argument (CWE-78)."
                find:
                  - {from: request, code: ['. exec ( $XS', 'ProcessBuilder ( $XS', 'CommandLine . parse ( $X']}
                  - {from: request, code: '. command ( $XS', if: {file: ProcessBuilder}}
              - id: java-code-injection
                message: "Request data is run as code. Run a fixed script, and pass the data as a binding (CWE-94)."
                find:
                  from: request
                  code: ['. eval|evaluate|evalToString|parseClass|compileExpression|createExpression|createScript ( $X', 'Ognl . getValue|setValue|parseExpression ( $X', '. createValueExpression|createMethodExpression ( _ , $X', 'Eval . me ( $X', 'GroovyShell (..) . parse|run ( $X', '~*shell . parse|run ( $X']
                  if: {mentions: javax.script scriptengine groovy ognl mvel jexl javax.el jakarta.el elprocessor expressionfactory}
              - id: java-unsafe-reflection
                message: "Request data picks a class or a method. Look it up in a fixed map instead (CWE-470)."
                find: {from: request, code: ['Class . forName ( $X', '. loadClass|getMethod|getDeclaredMethod ( $X']}
              - id: java-xxe-parser
                message: "This parser follows external entities. Set the feature disallow-doctype-decl, or switch DTDs and external access off (CWE-611)."
                find:
                  code: ['DocumentBuilderFactory|SAXParserFactory|XMLInputFactory|TransformerFactory|SAXTransformerFactory|SchemaFactory . newInstance|newFactory|newDefaultInstance (', 'XMLReaderFactory . createXMLReader', 'SAXReader|SAXBuilder (']
                  unless: {file: ['"*disallow-doctype-decl" , true', '"*external-general-entities"|"*supportDTD"|"*isSupportingExternalEntities"|SUPPORT_DTD|IS_SUPPORTING_EXTERNAL_ENTITIES , ... false|FALSE', 'ACCESS_EXTERNAL_DTD|ACCESS_EXTERNAL_SCHEMA|ACCESS_EXTERNAL_STYLESHEET , ""', 'FEATURE_SECURE_PROCESSING , true', 'setFeature ( %upper , true']}
              - id: java-xml-decoder
                message: "This builds any class that its input names. Use JAXB or Jackson, or SnakeYAML's SafeConstructor (CWE-502)."
                find:
                  - code: 'XMLDecoder ('
                  - {code: ['Yaml ( new? Constructor|UnsafeConstructor|CustomClassLoaderConstructor (', 'setTagInspector ( * -> true'], if: {mentions: snakeyaml}}
              - id: java-ssrf-request-url
                message: "Request data picks the host that is called. Start the URL with a fixed host, or test the host against a list (CWE-918)."
                find:
                  from: request
                  code: ['URL|HttpGet|HttpPost|HttpPut|HttpDelete ( $X', '. getForObject|getForEntity|postForObject|postForEntity|postForLocation|patchForObject|exchange|uri|baseUrl ( $X', 'HttpRequest . newBuilder ( $X', 'Jsoup . connect ( $X', 'WebClient|RestClient . create ( $X', 'Builder ( ) . url ( $X', 'URI . create ( $X ) . toURL', 'URI ( $X ) . toURL']
                  safe: &fixed_host ['$origin + _', '+ $path + _', 'format ( $origin , $XS', '$origin . formatted (..)', 'queryParam|path|pathSegment|buildAndExpand (..)']
                  unless: {inside: 'URL (..) . getHost|getPath|getPort|getProtocol|getQuery'}
              - id: java-zip-slip
                message: "An entry's name can hold ../ and leave the folder. Normalize the path, and test that it starts with the folder (CWE-22)."
                find:
                  from: archive
                  code: ['File|FileOutputStream ( $XS', 'Paths . get ( $XS', 'Path . of ( $XS', '. resolve ( $X']
                  if: {mentions: zip jarentry jarfile archiveentry getnextentry}
                  unless: {inside: ['Paths|Path . get|of (..) . getFileName|fileName', 'File (..) . getName|name']}
              - id: java-ldap-injection
                message: "Request data is part of this filter. Pass it as a filter argument, or through LdapEncoder.filterEncode (CWE-90)."
                find:
                  from: request
                  code: ['. search|searchForObject ( $X', '. search|searchForObject ( _ , $X']
                  safe: ['LdapEncoder . * (..)', 'encodeForLDAP|encodeForDN|escapeLDAP*|escapeLdap*|escapeValue|encodeValue|EqualsFilter (..)', 'where (..) . is (..)']
                  if: {mentions: ldap javax.naming dircontext}
              - id: java-xpath-injection
                message: "Request data is part of this expression. Bind it with an XPathVariableResolver (CWE-643)."
                find: {from: request, code: '(?<!Pattern) . evaluate|compile|selectNodes|selectSingleNode ( $X', safe: 'encodeForXPath (..)', if: {mentions: xpath dom4j}}
              - id: java-response-header-injection
                message: "Request data goes into a header. Encode it, or test it against a pattern (CWE-113)."
                find: {from: request, code: '$response . addHeader|setHeader ( $XS', safe: &one_line ['URLEncoder|UriUtils . encode* (..)', 'Encode . for* (..)', 'escapeJava|encodeForURL|stripNewlines|stripCrlf (..)', '. replace|replaceAll ( $line_break ... )']}
              - id: java-xss-writer
                message: "Request data is written into the page. Encode it, as with HtmlUtils.htmlEscape, or use a template (CWE-79)."
                find:
                  from: request
                  code: ['getWriter ( ) . print|println|printf|write|append|format ( $XS', '$writer . print|println|printf|write|append|format ( $XS', '$response . writer . print|println|write|append ( $XS', '$response . getOutputStream ( ) . print|println ( $XS']
                  safe: ['htmlEscape|escapeHtml|escapeHtml3|escapeHtml4|escapeXml|escapeXml10|escapeXml11|encodeForHTML|encodeForHTMLAttribute (..)', 'Encode . for* (..)', 'Jsoup . clean (..)', 'htmlEscaper ( ) . escape (..)']
              - id: java-session-trust-boundary
                message: "Later code trusts what the session holds. Validate request data before storing it there (CWE-501)."
                find:
                  from: request
                  code: ['$session . setAttribute|putValue ( $XS', 'getSession (..) . setAttribute|putValue ( $XS']
                  safe: '~*service|~*repository|~*repo|~*dao . get*|find*|load*|authenticate* (..)'
              - id: java-regex-redos
                message: "Request data is used as a pattern, which can be made to run for hours. Wrap it in Pattern.quote (CWE-1333)."
                find: {from: request, code: ['Pattern . compile|matches ( $X', '. matches ( $X )', '. replaceAll|replaceFirst ( $X ,', 'Regex ( $X'], safe: 'Pattern|Regex . quote|escape (..)'}
              - id: java-mail-header-injection
                message: "A line break in request data adds headers to this mail. Strip line breaks, or validate the value (CWE-93)."
                find:
                  from: request
                  code: '. setSubject|setFrom|setTo|setCc|setBcc|setReplyTo|setRecipient|setRecipients|addRecipient|addRecipients|addHeader|setHeader|addHeaderLine|setDescription|setDisposition ( $XS'
                  safe: *one_line
                  if: {mentions: javax.mail jakarta.mail springframework.mail mimemessage simplemailmessage}

          - id: crypto
            rules:
              - id: crypto-weak-cipher
                message: "This cipher or mode is broken, and bare AES means ECB. Use AES/GCM/NoPadding (CWE-327)."
                find:
                  - code: ['Cipher|KeyGenerator|SecretKeyFactory . getInstance ( "DES*"|"TripleDES*"|"RC2*"|"RC4*"|"ARCFOUR*"|"Blowfish*"|"PBEWith*AndDES*"', 'Cipher . getInstance ( (?!"RSA*") "AES"|"*/ECB*" ,|)', 'new NullCipher']
                  - {code: '$a = "DES/*"|"DESede/*"|"RC2/*"|"Blowfish/*"|"AES/ECB*"|"AES"|"DES"|"RC4" ;', if: {file: 'Cipher . getInstance ( $a ,|)'}}
              - id: crypto-weak-password-hash
                message: "A fast digest lets billions of passwords be tried a second. Use bcrypt, scrypt, Argon2 or PBKDF2 (CWE-916)."
                find:
                  from: password
                  code: ['$digest . digest|update ( $XS', 'getInstance ( $fast_digest ) . digest ( $XS', 'DigestUtils . md5*|md2*|sha* ( $XS', 'Hashing . md5|sha1|sha256|sha512 ( ) . hash* ( $XS']
              - id: crypto-insecure-random
                message: "This generator can be predicted. Use SecureRandom for tokens, codes, salts and keys (CWE-338)."
                find:
                  - code: ['Random|SplittableRandom (..) .', 'Math . random (', 'ThreadLocalRandom . current (', '$weak_random . next*|ints|longs (', 'RandomStringUtils|RandomUtils . random*|next* (', 'Random . next* (']
                    if: {inside: ['$unguessable =|+= _', '$unguessable . append (..)', '$unguessable (..) {..}', '$unguessable (..) throws|: ... {..}', '~set*token|~set*password|~set*salt|~set*nonce (..)', '* . nextBytes ( $unguessable', 'Random (..) . nextBytes ( $unguessable']}
              - id: crypto-tls-trust-all
                message: "This accepts any certificate or host name. Keep the default checks, and add your CA to a trust store (CWE-295)."
                find:
                  code:
                    - 'checkServerTrusted (..) { return? ;? }'
                    - 'checkServerTrusted (..) throws ... { return? ;? }'
                    - 'checkServerTrusted (..) = Unit'
                    - 'verify ( final? String * , final? SSLSession * ) { return true ; }'
                    - 'setHostnameVerifier|setDefaultHostnameVerifier|setSSLHostnameVerifier|hostnameVerifier|HostnameVerifier (|{ ... -> true'
                    - 'HostnameVerifier * = (..) -> true'
                    - 'loadTrustMaterial ( ... -> true'
                    - 'NoopHostnameVerifier|AllowAllHostnameVerifier|TrustAllStrategy|TrustSelfSignedStrategy|InsecureTrustManagerFactory .|('
                    - 'ALLOW_ALL_HOSTNAME_VERIFIER'
              - id: crypto-legacy-tls
                message: "Versions before TLS 1.2 are broken. Use TLSv1.2 or TLSv1.3 (CWE-326)."
                find:
                  - code: ['SSLContext . getInstance ( $old_tls', 'setEnabledProtocols|setProtocols|protocols|useProtocol|setProtocol ( *** $old_tls', 'tlsVersions ( ... TLS_1_0|TLS_1_1|SSL_3_0', '"https.protocols"|"jdk.tls.client.protocols" , $old_tls|"TLSv1,*"|"*TLSv1.1*"|"*SSLv3*"']
                  - setting: 'ssl\.(enabled)?protocols?=(.*,\s*)?(sslv[23]|tlsv1(\.[01])?)\s*(,|$)'
              - id: crypto-static-iv-or-salt
                message: "A fixed IV or salt makes equal inputs give equal outputs. Draw a new one from SecureRandom each time (CWE-329)."
                find:
                  code:
                    - 'IvParameterSpec|PBEParameterSpec ( "*"|$fixed_bytes|byteArrayOf|ByteArray'
                    - 'IvParameterSpec|PBEParameterSpec ( new byte'
                    - 'GCMParameterSpec|PBEKeySpec ( _ , "*"|$fixed_bytes|byteArrayOf|ByteArray'
                    - 'GCMParameterSpec|PBEKeySpec ( _ , new byte'
                    - '[ ] ~iv|~*salt = "*" . getBytes'
              - id: crypto-short-key
                message: "Use at least 2048 bits for RSA, DSA and DH, 224 for EC and 128 for AES, and 10,000 iterations or more (CWE-326)."
                find:
                  - {code: '$a . initialize ( #<2048|$few_bits', if: {function: '$a = ... getInstance ( "RSA*"|"DSA"|"DH"|"DiffieHellman"'}}
                  - {code: '$a . initialize ( #<224', if: {function: '$a = ... getInstance ( "EC"|"ECDSA"|"ECDH"'}}
                  - {code: '$a . init ( #<128', if: {function: '$a = ... getInstance ( "AES"'}}
                  - {code: '. initialize ( #512|#768|#1024|#1536', if: {mentions: keypairgenerator}}
                  - code:
                      - 'RSAKeyGenParameterSpec ( #<2048'
                      - 'ECGenParameterSpec ( "sec?1???1"|"sec?1???2"|"prime192*"|"P-192"'
                      - 'PBEKeySpec ( _ , _ , #<10000|$few_rounds ,|)'
                      - 'PBEParameterSpec ( _ , #<10000|$few_rounds ,|)'
              - id: crypto-hardcoded-credential
                secret: true
                message: "Read this credential from the environment or a secret store, and replace it if it was ever real (CWE-798)."
                find:
                  not_in: tests
                  code:
                    - '(?!$not_secret) $secret = (?!$setting_name) $literal_secret ;|.'
                    - '(?!$not_secret) $secret : String = (?!$setting_name) $literal_secret ;'
                    - 'getConnection ( _ , _ , $literal_secret )'
                    - 'PasswordAuthentication|UsernamePasswordCredentials|BasicAWSCredentials|setBasicAuth|basicAuthentication ( _ , $literal_secret'
                    - 'setPassword|setSigningKey|hmacShaKeyFor|HMAC256|HMAC384|HMAC512|SecretKeySpec|PBEKeySpec|PasswordProtection ( $literal_secret )|.'
                    - 'put|setProperty ( "password" , $literal_secret )'
                    - 'signWith ( _ , $literal_secret'
                    - '. load|getKey ( _ , $literal_secret . toCharArray'
              - id: crypto-securerandom-fixed-seed
                message: "A known seed can make the output known. Let SecureRandom seed itself (CWE-337)."
                find: {code: ['$secure_random . setSeed ( #|"*"|$fixed_bytes|System', '$secure_random . setSeed ( new byte', 'SecureRandom ( "*"|$fixed_bytes|byteArrayOf', 'SecureRandom ( new byte', 'SecureRandom ( ) . setSeed ( #|"*"']}
              - id: crypto-weak-signature-algorithm
                message: "Signatures over MD5 or SHA-1 can be forged. Use SHA256withRSA, SHA256withECDSA or Ed25519 (CWE-328)."
                find: {code: ['Signature . getInstance ( "MD?with*"|"SHA1with*"|"SHA-1with*"|"NONEwith*"', 'JcaContentSignerBuilder ( "MD?with*"|"SHA1with*"', 'Mac . getInstance ( "HmacMD5"']}

          - id: spring
            rules:
              - id: java-cors-wildcard-credentials
                message: "Any site could read responses as the signed-in user. List the origins that may send credentials (CWE-942)."
                find:
                  - {code: 'CrossOrigin (..)', if: {has: 'allowCredentials = "true"', inside: 'CrossOrigin ( *** $star'}}
                  - code: 'addAllowedOrigin|setAllowedOrigins|allowedOrigins (|= *** $star|ALL'
                    if: {function: 'setAllowCredentials|allowCredentials (|= true'}
                  - {setting: '(spring|management)\..*cors\.allowedorigins=(.*,\s*)?\*', if: {setting: 'cors\.allowcredentials=true'}}
              - id: java-actuator-wildcard-exposure
                message: "This exposes every endpoint, heap dumps included. List the ones you need, such as health and info (CWE-200)."
                find: {setting: 'endpoints\.web\.exposure\.include=(.*,\s*)?["'']?\*'}
              - id: spring-csrf-disabled
                message: "Keep CSRF protection on, and exempt single paths with ignoringRequestMatchers (CWE-352)."
                find:
                  code: ['csrf ( ) . disable (', 'csrf (|{ *** disable']
                  if: &spring_security {mentions: springframework.security httpsecurity securityfilterchain enablewebsecurity}
              - id: spring-permit-all-catchall
                message: "This opens every path, new ones included. Permit named paths, and end with anyRequest().authenticated() (CWE-862)."
                find:
                  code: ['anyRequest|anyExchange ( ) . permitAll', 'requestMatchers|antMatchers|mvcMatchers|pathMatchers ( $everything ) . permitAll', 'authorize ( anyRequest|anyExchange|$everything , permitAll', 'ignoring ( ) . requestMatchers|antMatchers ( $everything )']
                  if: *spring_security
                  unless: {function: 'securityMatcher|antMatcher ( (?!$everything)'}
              - id: spring-weak-password-encoder
                message: "This stores passwords in plain text or under a fast hash. Use BCryptPasswordEncoder or a delegating encoder (CWE-916)."
                find:
                  - code: ['NoOpPasswordEncoder . getInstance', 'StandardPasswordEncoder|MessageDigestPasswordEncoder|Md4PasswordEncoder|Md5PasswordEncoder|ShaPasswordEncoder|LdapShaPasswordEncoder (']
                  - {code: ['withDefaultPasswordEncoder (', 'password ( "{noop}*"'], not_in: tests}
              - id: spring-spel-injection
                message: "Request data is run as an expression. Parse a fixed one, and pass the data as a variable (CWE-917)."
                find: {from: request, code: '. parseExpression|parseRaw ( $X'}
              - id: spring-open-redirect
                message: "Request data picks where the user is sent. Redirect to a fixed path, or look the target up in a list (CWE-601)."
                find:
                  from: request
                  code: ['(?="redirect:*") (?!$local_redirect) $X', 'RedirectView|sendRedirect ( $X']
                  safe: *fixed_host
                  if: {file: '@ Controller|RestController'}
              - id: spring-view-name-injection
                message: "A view's name can hold an expression that the template engine runs. Return a fixed name (CWE-1336)."
                find:
                  from: request
                  code: ['return (?="*") (?!"redirect:*") $X', 'return $a ;|+', 'ModelAndView|setViewName ( (?!"redirect:*") $X']
                  if: {file: '@ Controller', function: '@ RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping'}
                  unless: {file: ['@ RestController', '@ ResponseBody ... class'], function: ['ResponseBody|ResponseEntity|HttpEntity', '$a = new? ModelAndView|RedirectView', '$a = "redirect:*"']}
              - id: spring-plaintext-secret-property
                secret: true
                message: "Refer to the secret, as in ${DB_PASSWORD}, and keep its value out of the repository (CWE-260)."
                find:
                  in: application
                  not_in: tests
                  setting: '^[^=]*(password|passwd|secret|token|apikey|secretkey|privatekey|accesskey)=(?!(true|false|null|~)$|enc\(|\{cipher\}|[$#]\{|@.*@$|<.*>$|\{\{|classpath:|file:|https?://|/)\S'
              - id: spring-h2-console-remote
                message: "The H2 console runs any SQL, and so any code. Leave web-allow-others off (CWE-306)."
                find: {setting: 'h2\.console\.settings\.weballowothers=true'}
              - id: spring-error-details-exposed
                message: "Stack traces and exception names help an attacker. Log them, and set this to never or false (CWE-209)."
                find: {setting: 'error\.include(stacktrace=(always|on.?(trace.?)?param)|exception=true|message=always)'}
              - id: spring-actuator-sensitive-values
                message: "This endpoint gives away secrets or control. Expose only health, info and metrics, and keep values hidden (CWE-200)."
                find:
                  setting:
                    - 'endpoints\.web\.exposure\.include=(.*,\s*)?(heapdump|env|shutdown|threaddump|jolokia|logfile)\s*(,|$)'
                    - 'management\.endpoint\.(\w+\.showvalues=always|shutdown\.enabled=true|shutdown\.access=unrestricted)'
              - id: spring-security-debug
                message: "Debug mode logs every request with its credentials. Leave it off (CWE-489)."
                find:
                  - code: 'EnableWebSecurity ( debug = true'
                  - {code: '. debug ( true )', if: *spring_security}
                  - {setting: 'spring\.security\.debug=true'}
              - id: spring-session-fixation-disabled
                message: "Keep the default, which gives the session a new id at sign-in (CWE-384)."
                find: {code: ['sessionFixation ( ) . none (', 'sessionFixation (|{ *** none'], if: *spring_security}
              - id: spring-security-headers-disabled
                message: "Keep the security headers, and adjust one where you must, as with frameOptions().sameOrigin() (CWE-693)."
                find:
                  code: ['$header ( ) . disable (', '$header ( * -> * . disable', '$header ( ... :: disable', '$header { it? .? disable', '$header { disable', 'defaultsDisabled ( ) )|;']
                  if: *spring_security
              - id: spring-insecure-session-cookie
                message: "Keep the session cookie HttpOnly and Secure, and its id out of URLs (CWE-614)."
                find: {setting: 'session\.(cookie\.(httponly|secure)=false|trackingmodes=(.*,\s*)?url)'}
              - id: spring-devtools-remote
                secret: true
                message: "Remote DevTools loads classes from the network. Remove this setting (CWE-489)."
                find: {setting: 'spring\.devtools\.remote\.secret=\S', not_in: tests}

          - id: jakarta
            rules:
              - id: jakarta-open-redirect
                message: "Request data picks where the user is sent. Redirect to a fixed path, or look the target up in a list (CWE-601)."
                find:
                  from: request
                  code: ['. sendRedirect ( $X', 'Response|HttpResponse . seeOther|temporaryRedirect|redirect ( $X']
                  safe: *fixed_host
                  unless: &spring {mentions: org.springframework}
              - id: jakarta-forward-request-path
                message: "Request data picks the resource, which may be under WEB-INF. Forward to a fixed path (CWE-552)."
                find: {from: request, code: '. getRequestDispatcher ( $X', unless: *spring}
              - id: jakarta-cors-wildcard-credentials
                message: "Any site could read responses as the signed-in user. List the origins that may send credentials (CWE-942)."
                find:
                  - code: ['"Access-Control-Allow-Origin" , $star', '"Access-Control-Allow-Origin" , * . getHeader|getHeaderString ( "Origin"']
                    if: {file: '"Access-Control-Allow-Credentials" , "true"|true'}
                    unless: *spring
                  - {setting: 'quarkus\.http\.cors\.origins=(\*|/\.\*/)$', if: {setting: 'cors\.accesscontrolallowcredentials=true'}}
              - id: jakarta-directory-listing
                message: "This lists every file of a folder to anyone. Switch listings off (CWE-548)."
                find: {in: xml settings, setting: '(^listings|(^|\.)dirallowed|@directorylisting)=true'}
              - id: jakarta-http-method-constraint
                message: "The constraint covers only the methods listed, and leaves the others open. Remove them, or add deny-uncovered-http-methods (CWE-650)."
                find: {in: xml, setting: 'webresourcecollection/httpmethod=', unless: {mentions: deny-uncovered-http-methods}}
              - id: jakarta-struts-ognl
                message: "This lets requests run OGNL or call any method. Leave it false (CWE-917)."
                find:
                  - {in: xml settings, setting: '^struts\.(devmode|ognl\.allowstaticmethodaccess|enable\.dynamicmethodinvocation)=true'}
                  - {from: request, code: '. findValue|findString|translateVariables ( $X', if: {mentions: struts xwork}}
              - id: jakarta-insecure-cookie
                message: "Keep cookies HttpOnly and Secure (CWE-614)."
                find:
                  - {code: '. setHttpOnly|setSecure ( false )', if: {mentions: cookie}, unless: *spring}
                  - {in: xml, setting: 'cookieconfig/(httponly|secure)=false'}
              - id: jakarta-security-disabled
                message: "This switches off all authentication. Keep it on, and open single routes to anonymous users (CWE-306)."
                find: {setting: '^micronaut\.security\.enabled=false', not_in: tests}

          - id: persistence
            rules:
              - id: java-sqli-mybatis-interpolation
                message: "MyBatis pastes ${...} into the SQL. Write #{...}, and pick column names with <choose> (CWE-89)."
                find:
                  - code: '@ Select|Insert|Update|Delete ( *** ^ "*${*"'
                  # MyBatis Generator fills criterion.condition from its own constants.
                  - {in: xml, text: '\$\{(?!criterion\.condition\})[^}\n]+\}', if: {mentions: <mapper mybatis-3-mapper}, unless: {mentions: <configuration <project <beans}}
              - id: persistence-sql-string-concat
                message: "A value is joined into the query's text. Put a ? or a :name there, and bind the value (CWE-89)."
                find:
                  from: built
                  code: '. execute|executeQuery|executeUpdate|executeLargeUpdate|addBatch|prepareStatement|prepareCall|createQuery|createNativeQuery|createSQLQuery|createSelectionQuery|createMutationQuery|query|queryForObject|queryForList|queryForMap|queryForRowSet|queryForStream|queryForLong|update|batchUpdate|sql|rawQuery|execSQL ( (?!() $X'
                  if: {mentions: java.sql javax.sql jdbc javax.persistence jakarta.persistence entitymanager hibernate jooq jdbi r2dbc sqlite}
              - id: persistence-jdbc-url-unsafe
                secret: true
                message: "This option lets the server attack its client, or drops TLS to a remote host. Remove it from the URL (CWE-319)."
                find:
                  in: code settings xml
                  not_in: tests
                  if: {mentions: "jdbc:"}
                  text:
                    - '(?i)jdbc:[^\s"'']*\b(autoDeserialize|allowLoadLocalInfile|allowUrlInLocalInfile|allowLocalInfile)=true'
                    - '(?i)jdbc:[a-z0-9:]+//(?!localhost[:/;]|127\.|\[::1\]|\$\{)[^\s"'']*\b(useSSL=false|ssl=false|sslmode=disabled?|encrypt=false|trustServerCertificate=true|verifyServerCertificate=false)'
              - id: persistence-destructive-ddl
                message: "Hibernate would change or drop production tables at start. Use validate or none, with a migration tool (CWE-1188)."
                find: {in: settings xml, not_in: tests dev, setting: '(ddlauto|hbm2ddl\.auto|database\.generation|schemageneration\.database\.action)=(create|drop|update)'}
              - id: persistence-nosql-injection
                message: "A value is joined into the query's text. Build it with Filters or Criteria (CWE-943)."
                find:
                  code: ['"$where" , "*" + (?!$constant) %lower', 'Filters . where ( "*" + (?!$constant) %lower', 'Document|BasicDBObject|BsonDocument|JSON . parse ( "*" ... + (?!$constant) %lower', 'BasicQuery ( "*" ... + (?!$constant) %lower', '"$where" , (?!$constant) %lower']
                  if: {mentions: mongo org.bson}

          - id: templates
            rules:
              - id: java-xss-unescaped-template
                message: "This writes a value into the page unescaped. Use the escaping form, such as th:text or c:out (CWE-79)."
                find:
                  - {in: html, text: ['\bth[:-]utext\s*=', '\[\(\s*[$*]\{']}
                  - {in: jsp, text: '<%='}
                  - {in: html jsp, text: '\b(escapeXml|escape|htmlEscape|escapeHtml)\s*=\s*["'']false["'']'}
                  - {in: freemarker html, text: ['\?no_?[eE]sc\b', '<#no(escape|auto_?[eE]sc)\b']}
                  - {in: mustache html, text: '\{\{(\{|&)\s*[\w@][^{}\n]*\}\}'}
                  - {in: pebble html, text: '\|\s*raw\s*-?\}\}'}
                  - {in: html, text: '\{[\w.]+\.raw\}'}
                  - {in: jte, text: '\$unsafe\{'}
              - id: templates-ssti-request-template
                message: "Request data is run as a template. Render a fixed one, and pass the data in its model (CWE-1336)."
                find:
                  from: request
                  code: ['Template ( _ , $X', '. evaluate ( _ , _ , _ , $X', '~*engine . process ( $X', '. getLiteralTemplate|compileInline ( $X', '. putTemplate ( _ , $X', 'jinjava . render ( $X', '. compile ( new StringReader ( $X']
                  if: {mentions: freemarker velocity thymeleaf pebble handlebars mustache jinjava}
              - id: templates-autoescape-disabled
                message: "Every value would reach the page unescaped. Leave auto-escaping on (CWE-79)."
                find:
                  - code: ['. autoEscaping|escapeHTML ( false', 'setAutoEscapingPolicy ( ... DISABLE_AUTO_ESCAPING_POLICY', 'setOutputFormat ( PlainTextOutputFormat|UndefinedOutputFormat', 'EscapingStrategy . NOOP']
                    if: {mentions: freemarker pebble mustache handlebars}
                  - {in: freemarker, text: '<#ftl\b[^>]*auto_?[eE]sc\s*=\s*false'}
                  - {in: pebble html, text: '\{%-?\s*autoescape\s+false'}
              - id: templates-freemarker-unsafe-builtins
                message: "Templates could build any class and run commands. Use ALLOWS_NOTHING_RESOLVER, and leave ?api off (CWE-1336)."
                find:
                  - code: ['setNewBuiltinClassResolver ( ... UNRESTRICTED_RESOLVER', 'setAPIBuiltinEnabled ( true']
                  - {in: freemarker, text: ['["'']\s*\?new\s*\(', '\?api\b']}
                  - setting: '(newbuiltinclassresolver=unrestricted|apibuiltinenabled=true)'
              - id: templates-include-request-path
                message: "A request parameter picks what is included. Choose among fixed paths (CWE-98)."
                find:
                  - {in: jsp, text: '<(c:import|jsp:include|jsp:forward)\b[^>]*?\b(url|page)\s*=\s*["''][^>\n]*?(\$\{\s*param\b|request\.getParameter)'}
                  - {in: html, text: '\bth:(insert|replace|include)\s*=\s*"[^"]*\$\{\s*param\.'}
                  - {in: freemarker velocity, text: '#(include|import|parse)\b[^>\n]*(RequestParameters|request\.getParameter)'}

          - id: logging
            rules:
              - id: logging-log4j-lookups
                message: "Lookups let a logged string load remote code. Leave them off (CWE-917)."
                find:
                  - {in: settings xml options code gradle, text: '(?i)log4j2?[._](formatMsgNoLookups\W{1,5}false|enableJndi(Lookup)?\W{1,5}true)', if: {mentions: log4j}}
                  - {in: xml, setting: 'log4j2?\.formatmsgnolookups=false'}
                  - {in: settings xml, text: ['%(m|msg|message)\{lookups\}', '\$\{jndi:'], if: {mentions: log4j}}
              - id: logging-sensitive-data
                message: "Logs are widely read and long kept. Leave this value out, or mask it (CWE-532)."
                find:
                  code: ['$logger . $level|log ( *** (?!$not_secret) ^ $secret|$personal ,|+|)', '$logger . $level|log ( *** . (?!$not_secret) ^ $secret|$personal ( ) ,|+|)']
                  unless: {inside: '~mask*|~redact*|~hash*|~obfuscate*|sha*|fingerprint*|isBlank|isEmpty|hasText|isNotBlank|nonNull (..)'}
              - id: logging-stacktrace-to-response
                message: "A stack trace shows an attacker the code. Log it, and send a plain error (CWE-209)."
                find:
                  - code: ['printStackTrace ( *** $response . getWriter|getOutputStream|writer', 'printStackTrace ( $writer )']
                  - {from: trace, code: ['getWriter ( ) . * ( $XS', '$writer . * ( $XS', '. sendError|body|entity ( $XS', 'ResponseEntity . ok ( $X', 'new ResponseEntity < ... > ( $X']}
              - id: logging-injection
                message: "A line break in request data forges a log entry. Pass the value as a {} argument, or strip line breaks (CWE-117)."
                find: {from: request, code: ['$logger . $level ( $X', '$logger . log ( _ , $X'], safe: *one_line}

          - id: build
            rules:
              - id: build-insecure-repository
                message: "Anyone on the network could swap these artifacts. Use https (CWE-494)."
                find:
                  - {in: maven, setting: '(repository|mirror)/url=http://(?!localhost[:/]|127\.|0\.0\.0\.0)'}
                  - {in: gradle, code: '(?!"http://localhost*"|"http://127.*") "http://*"', if: {inside: ['repositories|maven|ivy {..}', 'maven (..)']}}
                  - {in: gradle, code: 'allowInsecureProtocol|isAllowInsecureProtocol|setAllowInsecureProtocol =? (? true', unless: {block: '"http://*"', mentions: //localhost //127.}}
                  - {setting: '^distributionurl=http://(?!localhost[:/]|127\.)'}
              - id: build-checksum-disabled
                message: "A corrupt or swapped artifact would be used. Make a wrong checksum fail the build (CWE-354)."
                find:
                  - {in: maven, setting: 'checksumpolicy=ignore'}
                  - {setting: 'org\.gradle\.dependency\.verification=(off|lenient)'}
                  - {in: xml, setting: 'configuration/verifymetadata=false'}
                  - {in: options, text: '--lax-checksums|--dependency-verification[= ](off|lenient)'}
                  - {in: gradle, code: 'disableDependencyVerification ('}
              - id: build-dynamic-version
                message: "The next build could take a release that nobody has seen. Name one version (CWE-1357)."
              - id: build-vulnerable-dependency
                message: "This version has a known flaw that is exploited. Move to a current release (CWE-1395)."

          - id: android
            rules:
              - id: android-webview-js-bridge
                message: "Any script in the page can call this object. Use addWebMessageListener with a list of origins (CWE-749)."
                find: {code: 'addJavascriptInterface (', if: {file: 'setJavaScriptEnabled|javaScriptEnabled (|= true'}}
              - id: android-ssl-error-ignored
                message: "This loads the page despite a bad certificate. Call cancel() (CWE-295)."
                find: {code: '. proceed ( )', if: {function: onReceivedSslError}}
              - id: android-world-accessible-file
                message: "Every app could read or write this file. Use MODE_PRIVATE, and share through a FileProvider (CWE-276)."
                find: {code: 'MODE_WORLD_READABLE|MODE_WORLD_WRITEABLE|MODE_WORLD_WRITABLE'}
              - id: android-manifest-debuggable
                message: "Anyone with the device could attach a debugger. Remove this; debug builds set it themselves (CWE-489)."
                find: {in: manifest, not_in: debug, setting: 'application@debuggable=true'}
              - id: android-manifest-allow-backup
                message: "The app's data could be copied off the device. Set it to false, or add dataExtractionRules (CWE-530)."
                find: {in: manifest, setting: 'application@allowbackup=true', unless: {setting: '@(fullbackupcontent|dataextractionrules)='}}
              - id: android-cleartext-traffic
                message: "This allows plain HTTP to every host. Allow it for single domains, in a domain-config (CWE-319)."
                find: {in: xml, setting: '(application@usescleartexttraffic|baseconfig@cleartexttrafficpermitted)=true'}
              - id: android-trust-user-certs
                message: "Any certificate that the user installs could read the traffic. Trust those only in debug-overrides (CWE-295)."
                find: {in: xml, setting: 'baseconfig/trustanchors/certificates@src=user'}
              - id: android-exported-component
                message: "Every app can start this. Set exported to false, or require a permission (CWE-926)."
                find:
                  in: manifest
                  setting: '\b(activity|activityalias|service|receiver|provider)@exported=true'
                  unless: {setting: '@(read|write)?permission=|category@name=android\.intent\.category\.(leanback_)?launcher'}

          - id: bugs
            action: allow
            rules:
              - id: bugs-string-identity-comparison
                message: "This compares references, not text. Use equals."
                find: {in: java, code: ['"*" ==|!= (?!null)', '(?<!null) ==|!= "*" (?!.)']}
              - id: bugs-equals-without-hashcode
                message: "Hash maps need both. Override equals and hashCode together."
                find:
                  - {in: java, code: &equals 'boolean equals ( ... Object * ) {', unless: {block: 'int hashCode ( )'}}
                  - {in: java, code: 'int hashCode ( ) {', unless: {block: *equals}}
              - id: bugs-equals-non-object-parameter
                message: "This overloads equals, so collections never call it. Take an Object."
                find: {in: java, code: '(?<!private|static) boolean equals ( final? (?!Object|@|java|final) _ )', unless: {block: *equals}}
              - id: bugs-bigdecimal-double-constructor
                message: "A double is not exact. Give the number as a string, or use BigDecimal.valueOf."
                find: {code: 'BigDecimal ( -? #*.*|#*d|#*D|#*f|#*F'}
              - id: bugs-nan-comparison
                message: "NaN equals nothing, not even itself. Use isNaN."
                find: {code: ['==|!= Double|Float . NaN', 'Double|Float . NaN ==|!=']}
              - id: bugs-ignored-return-value
                message: "This returns a new value and changes nothing. Use the result."
                find:
                  in: java
                  code: ['$a . trim|strip|toUpperCase|toLowerCase|substring|concat (..) ;', '$string . replace|replaceAll|replaceFirst (..) ;', '* . replace|replaceAll|replaceFirst ( "*" , "*" ) ;', '$decimal . add|subtract|multiply|divide|negate|setScale (..) ;', '* . plusDays|minusDays|plusHours|minusHours|plusMonths|minusMonths|plusYears|minusYears (..) ;']
                  unless: {inside: ['return|throw|yield|assert|=|+=|-> _', '. * . * (..)']}
              - id: bugs-boolean-assignment-in-condition
                message: "This assigns, so the condition never varies. Test the variable itself."
                find: {in: java, code: ['if|while ( ... = true|false )', 'if|while ( ... = true|false &&', 'if|while ( ... = true|false \||']}
              - id: bugs-array-tostring
                message: "An array prints as its address. Use Arrays.toString."
                find: {in: java, code: ['(?<!.) $array . toString ( )', '"*" + $array ;|)|,|+']}
              - id: bugs-thread-run-instead-of-start
                message: "run() works in the calling thread. Call start()."
                find: {code: ['Thread (..) . run ( )', '$thread . run ( )']}
              - id: bugs-self-assignment
                message: "This changes nothing. A field was probably meant, as in this.x = x."
                find: {in: java, code: ['(?<!.|*) $a = $a ;', 'this . $a = this . $a ;']}
              - id: bugs-math-abs-of-hashcode-or-random
                message: "The absolute value of MIN_VALUE is negative. Use Math.floorMod, or a bounded random number."
                find: {code: 'Math . abs ( ... hashCode|nextInt|nextLong ( ) )'}
              - id: bugs-integer-division-to-double
                message: "The division drops its fraction first. Make one side a floating-point number."
                find: {in: java, code: ['double|float * = $whole / $whole ;', '( double|float ) ( $whole / $whole )']}

          - id: concurrency
            action: allow
            rules:
              - id: concurrency-static-date-format
                message: "This class is not safe to share between threads. Use DateTimeFormatter and java.time."
                find: {in: java, code: ['static final? SimpleDateFormat|DateFormat|Calendar * =|;', 'static final? java . text . SimpleDateFormat|DateFormat * =|;']}
              - id: concurrency-double-checked-locking
                message: "Another thread can see the object half built. Make the field volatile, or use a holder class."
                find: {in: java, code: 'if ( this? .? $a == null ) {? synchronized (..) { *** if ( this? .? $a == null', unless: {file: ['volatile ... $a ;|=', '* $a = this? .? * ;']}}
              - id: concurrency-synchronization-on-shared-lock
                message: "Strings and boxed values are shared with unrelated code. Lock a private final Object."
                find: {code: ['synchronized ( "*"|$shared_lock )', 'synchronized ( Boolean|Integer|Long . TRUE|FALSE|valueOf', 'synchronized ( ... intern ( ) )']}
              - id: concurrency-empty-synchronized-block
                message: "This block guards nothing. Move the shared work into it, or remove it."
                find: {code: 'synchronized (..) { }'}
              - id: concurrency-wait-not-in-loop
                message: "A thread can wake for no reason. Wait in a loop that tests the condition."
                find: {in: java, code: '(?<!void) wait (..) ;', unless: {inside: &loops ['while|for (..) {..}', 'while|for (..) (?!{|;) _', 'do {..}']}}
              - id: concurrency-sleep-in-synchronized
                message: "Sleeping keeps the lock. Use wait, or sleep outside the block."
                find: {code: ['Thread . sleep (', 'TimeUnit . * . sleep ('], if: {inside: 'synchronized ... {..}'}}
              - id: concurrency-notify-instead-of-notifyall
                message: "notify() may wake the wrong thread. Use notifyAll()."
                find: {in: java, code: '(?<!void) notify ( ) ;'}

          - id: resources
            action: allow
            rules:
              - id: resources-unclosed-closeable
                message: "This is never closed. Open it in a try-with-resources."
                find:
                  in: java
                  code: ['* $a = new $closeable (..)', '* $a = DriverManager . getConnection (', '* $a = Files . newInputStream|newOutputStream|newBufferedReader|newBufferedWriter (']
                  unless: {inside: ['try (..)', 'private|protected|public|static static? final? * * = _'], has: 'System . in', function: ['$a . close (', 'return $a ;', 'try ( *** $a', '~close* ( $a', '= $a ;', 'new * ( $a ,|)']}
              - id: resources-finalize-override
                message: "A finalizer runs late or never. Implement AutoCloseable, or use a Cleaner."
                find: {code: 'void|fun finalize ( )'}
              - id: resources-forced-gc
                message: "This stops every thread and frees nothing sooner. Leave collection to the JVM."
                find: {code: ['System . gc ( )', 'getRuntime ( ) . gc ( )']}
              - id: resources-system-exit
                message: "This ends the whole JVM. Throw an exception, and let main decide."
                find: {code: ['System . exit (', 'getRuntime ( ) . exit|halt ('], unless: &has_main {file: 'void|fun main ('}}
              - id: resources-run-finalizers-on-exit
                message: "This finalizes objects that other threads still use. Add a shutdown hook instead."
                find: {code: '. runFinalizersOnExit ('}

          - id: exceptions
            action: allow
            rules:
              - id: exceptions-empty-catch
                message: "The failure vanishes. Handle it, or say in a comment why it does not matter."
                find: {code: 'catch (..) { }', unless: {comment: true, has: 'ignored|ignore|expected|_'}}
              - id: exceptions-catch-broad
                message: "This also catches errors such as running out of memory. Catch the exceptions that you can handle."
                find: {code: 'catch ( ... Throwable|Error'}
              - id: exceptions-catch-npe
                message: "This hides a bug. Test for null instead."
                find: {code: 'catch ( ... NullPointerException'}
              - id: exceptions-finally-control-flow
                message: "Leaving a finally block discards the exception in flight. Move this out of it."
                find: {code: ['finally { *** ^ return|throw', 'finally { ^ break|continue', 'finally { ... ; ^ break|continue'], unless: {inside: ['-> {..}', 'new * (..) {..}']}}
              - id: exceptions-generic-thrown
                message: "Callers cannot tell this from any other failure. Throw a specific exception."
                find: {code: 'throw new? RuntimeException|Exception|Throwable|Error ('}
              - id: exceptions-lost-cause
                message: "The first exception's stack trace is lost. Pass it as the cause."
                find: {in: java, code: 'catch ( ... $a ) { *** ^ throw new', unless: {block: ['(|, $a ,|)', '$a . getCause|printStackTrace'], has: 'ignored|expected )'}}

          - id: performance
            action: allow
            rules:
              - id: performance-boxing-constructor
                message: "This always allocates. Use valueOf, or the value itself."
                find: {in: java, code: 'new Integer|Long|Short|Byte|Double|Float|Boolean|Character ('}
              - id: performance-string-concat-loop
                message: "Each pass copies the whole string. Use a StringBuilder."
                find:
                  - {in: java, code: ['(?=$string) $a +=', '(?<!String) (?=$string) $a = $a +', '$a += "*"'], if: {inside: *loops}, unless: {block: 'String $a =|;'}}
                  - {in: java, code: ['while|for (..) ^ $string +=', 'while|for (..) ^ (?=$string) $a = $a +']}
              - id: performance-map-keyset-get
                message: "This looks every key up again. Loop over entrySet()."
                find: {in: java, code: 'for ( ... $b : this? .? $a . keySet ( ) ) {? *** $a . get ( $b )'}
              - id: performance-size-check
                message: "Use isEmpty(), which says what is meant and never counts."
                find: {in: java, code: ['. size ( ) ==|!=|> #0 (?!.)', '. size ( ) <|>= #1', '#0 ==|!=|< * . size ( )']}
              - id: performance-legacy-collection
                message: "This locks on every call. Use ArrayList, HashMap, ArrayDeque or StringBuilder."
                find: {in: java, code: ['new Vector|Hashtable|Stack|StringBuffer (|<', 'new java . util . Vector|Hashtable|Stack']}

          - id: style
            action: allow
            rules:
              - id: style-redundant-import
                message: "This is imported already, or needs no import. Remove the line."
              - id: style-system-out-println
                message: "Use a logger, whose output can be filtered and routed."
                find: {not_in: tests, code: 'System . out|err . print|println|printf (', unless: *has_main}
              - id: style-boolean-literal-comparison
                message: "Use the condition itself, or its negation."
                find: {in: java, code: ['==|!= true|false', 'true|false ==|!=']}
              - id: style-empty-statement
                message: "This semicolon is a statement that does nothing. Remove it, or write {}."
                find:
                  - {in: java, code: ['if|for|while (..) ;', 'else ;', '; ^ ; (?=*|}|;|@)', '{ ^ ; }'], unless: {inside: ['do {..} while', 'for ( ;? ... ; ;', 'enum ... { ;']}}
              - id: style-type-name
                message: "Name a type in UpperCamelCase."
                find: {in: java, code: ['(?<!.) class|interface|enum %lower|*_*|_*', 'record %lower|*_* (..) {']}
              - id: style-constant-name
                message: "Name a constant in UPPER_SNAKE_CASE."
                find: {in: java, code: ['static final $scalar|String|char (?!%upper|serialVersionUID) ^ * =|;', 'final static $scalar|String|char (?!%upper|serialVersionUID) ^ * =|;']}
              - id: style-multiple-variable-declarations
                message: "Declare each variable in a statement of its own."
                find: {in: java, code: ['$type %lower|%upper , * ;|=|,', '$type * = _ , * ;|=|,', '$class > %lower , %lower ;|='], unless: {inside: 'for (..)'}}
              - id: style-upper-ell
                message: "A lower-case l reads as a 1. Write L."
                find: {in: java, code: '#*l'}
              - id: style-array-type-style
                message: "Put the brackets on the type, as in String[] args."
                find: {in: java, code: '$type * [ ]'}

          - id: testing
            action: allow
            rules:
              - id: testing-no-assertion
                message: "This test passes whatever the code returns. Assert on the result."
                find:
                  in: tests
                  code: '@ Test|ParameterizedTest|RepeatedTest ... void|fun ^ *'
                  unless: {has: 'expected|expectedExceptions =', function: ['assert*|verify*|expect*|andExpect*|should*|fail|then|check*|*Assert* (|.|<|{', 'assert', 'StepVerifier|Disabled|Ignore']}
              - id: testing-thread-sleep
                message: "A fixed sleep makes a test slow and flaky. Wait for the condition, as with Awaitility."
                find: {in: tests, code: ['Thread . sleep (', 'TimeUnit . * . sleep (']}
              - id: testing-disabled-without-reason
                message: "Say in the annotation why the test is off."
                find: {in: tests, code: ['@ Disabled|Ignore (?!()', '@ Disabled|Ignore ( ""? )']}
              - id: testing-asserttrue-equality
                message: "Use assertEquals, assertSame or assertNull, which show both values on failure."
                find: {in: tests, code: ['assertTrue ( (?!!) ... . equals (..) ,|)', 'assertTrue ( ... =='], unless: &compound {inside: ['assertTrue|assertFalse ( ... &&|->', 'assertTrue|assertFalse ( ... \||']}}
              - id: testing-assertfalse-equals
                message: "Use assertNotEquals, which shows the value on failure."
                find: {in: tests, code: 'assertFalse ( (?!!) ... . equals (..) ,|)', unless: *compound}
              - id: testing-assertequals-literal-actual
                message: "The expected value comes first, or a failure reads backwards. Swap the arguments."
                find: {in: tests, code: 'assertEquals ( (?!$literal|%upper|-) _ , -? $literal )'}
