<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="30365f80" kind="exception" delay-ms="0">
    <Message>TypeError: Argument 1 does not allow None as a value</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:File</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "File"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>File/menuitem:Open_Another_Notebook</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Open Another Notebook..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Open_Notebook</Window>
    <Component>button:Remove</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Remove"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
